RWStructuredBuffer<int> stack;
[numthreads(1, 1, 1)] void main() {
  switch (stack[0]) {
    case 0: stack[1] += stack[2]; break;
    case 1: stack[3] = 7; stack[4] = stack[5] / 3; break;
    case 5: return;
  }
  stack[0] = 0;
}
