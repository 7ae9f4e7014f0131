// -1.0 where a value is below the limit, and 0.0 elsewhere.
static float mask(int value, int limit) {
  return -(value < limit);
}

kernel void below(global const int *values, global float *masks, int limit) {
  size_t i = get_global_id(0);
  masks[i] = mask(values[i], limit);
}
