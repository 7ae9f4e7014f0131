struct Bounds { float low; float high; uint hits[4]; };
static Bounds bounds;
RWStructuredBuffer<float> depths;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  bounds.high = depths[0];
  bounds.hits[i] = i;
  depths[i] = bounds.high + bounds.hits[2];
}
