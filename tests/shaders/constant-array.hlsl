cbuffer Filter { vector<float, 4> taps[4]; };
RWStructuredBuffer<vector<float, 4> > signal;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { signal[i] = taps[i] + taps[3]; }
