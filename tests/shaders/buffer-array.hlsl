RWStructuredBuffer<float> layers[3];
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { layers[2][i] = layers[0][i] * layers[1][i]; }
