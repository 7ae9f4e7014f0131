RWStructuredBuffer<vector<int, 4> > cells;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { cells[i].z = cells[i].x + cells[0].w; }
