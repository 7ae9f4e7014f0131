Buffer<uint> samples;
RWBuffer<int> bins;
[numthreads(1, 1, 1)] void main() { for (uint i = 0; i < 256; i++) bins[samples[i] & 15] += 1; }
