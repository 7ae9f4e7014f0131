struct Counter { int value; int step; void advance() { value += step; } int doubled() { return 2 * value; } };
RWStructuredBuffer<int> results;
[numthreads(1, 1, 1)] void main() {
  Counter counter;
  counter.value = results[0];
  counter.step = results[1];
  counter.advance();
  results[2] = counter.doubled();
}
