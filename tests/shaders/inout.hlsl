RWStructuredBuffer<float> pairs;
static void order(inout float low, inout float high, out bool swapped) {
  swapped = low > high;
  if (swapped) { float kept = low; low = high; high = kept; }
}
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  float a = pairs[2 * i], b = pairs[2 * i + 1];
  bool swapped;
  order(a, b, swapped);
  pairs[2 * i] = swapped ? a : -b;
}
