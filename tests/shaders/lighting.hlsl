struct Surface { vector<float, 3> normal; float roughness; };
StructuredBuffer<Surface> surfaces;
RWStructuredBuffer<float> shades;
[numthreads(16, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  vector<float, 3> sun = {0.6, 0.8, 0};
  shades[i] = __builtin_hlsl_dot(__builtin_hlsl_normalize(surfaces[i].normal), sun) * surfaces[i].roughness;
}
