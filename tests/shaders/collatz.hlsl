RWStructuredBuffer<uint> numbers;
uint steps(uint n) { uint count = 0; while (n > 1) { n = n & 1 ? 3 * n + 1 : n / 2; count++; } return count; }
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { numbers[i] = steps(numbers[i]); }
