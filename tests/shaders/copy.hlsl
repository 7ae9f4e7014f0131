struct Record { int key; float weight; uint links[2]; };
StructuredBuffer<Record> from;
RWStructuredBuffer<Record> to;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { to[i] = from[7 - i]; }
