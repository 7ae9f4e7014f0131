// What hlsl.h would define. The packages of clang do not ship it.
typedef unsigned int uint;
typedef unsigned long uint64_t;
