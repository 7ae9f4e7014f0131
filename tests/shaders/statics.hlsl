static uint state = 12345;
static float history[3];
RWStructuredBuffer<float> noise;
float next() { state = state * 1664525 + 1013904223; return state / 4294967296.0; }
[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  history[i % 3] = next();
  noise[i] = next() + history[1];
}
