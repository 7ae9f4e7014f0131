cbuffer Parameters { vector<float, 4> tint; float gain; uint count; };
RWStructuredBuffer<vector<float, 4> > colours;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { if (i < count) colours[i] = colours[i] * tint * gain; }
