RWStructuredBuffer<float> values;
[numthreads(32, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  values[i] = __builtin_hlsl_wave_active_sum(values[i]) + __builtin_hlsl_wave_get_lane_index();
}
