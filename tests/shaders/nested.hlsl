struct Light { vector<float, 4> colour; float range; float power; int kind; int shadow; };
struct Scene { Light lights[4]; vector<int, 4> counts; };
RWStructuredBuffer<Scene> scenes;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  scenes[0].lights[2].power = scenes[1].lights[i].range;
  scenes[i].lights[1].kind = scenes[0].lights[3].shadow;
}
