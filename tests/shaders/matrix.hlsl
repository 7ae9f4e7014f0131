struct Rows { vector<float, 4> rows[4]; };
StructuredBuffer<Rows> transforms;
RWStructuredBuffer<vector<float, 4> > points;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  vector<float, 4> p = points[i];
  points[i] = transforms[0].rows[0] * p.x + transforms[0].rows[1] * p.y + transforms[0].rows[i & 3];
}
