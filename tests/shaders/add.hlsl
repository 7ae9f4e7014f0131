StructuredBuffer<float> a, b;
RWStructuredBuffer<float> sum;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { sum[i] = a[i] + b[i]; }
