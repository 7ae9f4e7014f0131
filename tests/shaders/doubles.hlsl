struct Sample { double value; uint64_t time; };
RWStructuredBuffer<Sample> samples;
[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  samples[i].value = samples[i + 1].value / (double)(samples[i + 1].time - samples[i].time);
}
