// A compute-bound function, with integers, floats, loads, stores and a branch that is hard to predict.
uint work(uint rounds) {
  uint counts[256];
  float weights[256];
  for (uint at = 0; at < 256; at++) {
    counts[at] = at * 2654435761u;
    weights[at] = at;
  }
  uint state = 1, sum = 0;
  for (uint round = 0; round < rounds; round++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    uint at = state & 255, other = state >> 24;
    counts[at] += state >> 8;
    float weight = weights[other] * 0.5f + (float)(counts[at] & 1023);
    weights[at] = weight;
    if (weight > 1000.0f)
      sum += (uint)weight;
    else
      sum ^= counts[other];
  }
  return sum;
}
