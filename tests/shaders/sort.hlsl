RWStructuredBuffer<int> keys;
[numthreads(1, 1, 1)] void main() {
  int window[8];
  for (int i = 0; i < keys[8]; i++) window[i & 7] = keys[i];
  keys[0] = window[keys[9] & 7];
}
