RWStructuredBuffer<float> image;
groupshared float tile[8][8];
[numthreads(8, 8, 1)] void main(vector<uint, 3> id : SV_GroupThreadID) {
  tile[id.y][id.x] = image[id.y * 8 + id.x];
  __builtin_hlsl_group_memory_barrier_with_group_sync();
  image[id.y * 8 + id.x] = tile[id.x][id.y] + tile[1][2];
}
