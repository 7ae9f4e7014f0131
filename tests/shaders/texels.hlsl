RWBuffer<vector<float, 4> > pixels;
[numthreads(16, 1, 1)] void main(uint i : SV_DispatchThreadID) { pixels[i] = pixels[i].wzyx * 0.5; }
