struct Push { float scale; uint offset; };
[[vk::push_constant]] Push push;
RWStructuredBuffer<float> values;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i + push.offset] *= push.scale; }
