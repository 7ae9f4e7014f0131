// The position of the lowest bit that is set in each word, or -1 if there is none.
StructuredBuffer<uint64_t> words;
RWStructuredBuffer<uint> positions;

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint64_t word = words[id.x];
  positions[id.x] = __builtin_hlsl_elementwise_firstbitlow(word);
}
