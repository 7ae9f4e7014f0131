[[vk::constant_id(3)]] const int stride = 4;
RWStructuredBuffer<int> table;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { table[i * stride] = i; }
