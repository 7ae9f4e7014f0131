RWStructuredBuffer<uint> values;
groupshared uint partial[64];
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex, vector<uint, 3> group : SV_GroupID) {
  partial[i] = values[group.x * 64 + i];
  for (uint step = 32; step > 0; step >>= 1) {
    __builtin_hlsl_group_memory_barrier_with_group_sync();
    if (i < step) partial[i] += partial[i + step];
  }
  if (i == 0) values[group.x] = partial[0];
}
