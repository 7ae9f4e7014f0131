static const int primes[6] = {2, 3, 5, 7, 11, 13};
RWStructuredBuffer<int> numbers;
[numthreads(6, 1, 1)] void main(uint i : SV_GroupIndex) { numbers[i] *= primes[i]; }
