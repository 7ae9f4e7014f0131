struct Particle { vector<float, 4> position; vector<float, 4> velocity; float age; uint flags; };
RWStructuredBuffer<Particle> particles;
[numthreads(32, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  particles[i].position += particles[i].velocity * 0.016;
  particles[i].age += 0.016;
  if (particles[i].age > 10) particles[i].flags |= 1;
}
