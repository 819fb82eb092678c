// Fix: Hoist the shared work. The arms only pick a number, and mix runs once, with every lane
//   live.
// wavesim: -O0 --grid 1024 --group 64 --arg v=random:100

uint mix(uint x) {
  x = x * x + 7; x ^= x >> 3;
  return x * x + 9;
}
kernel void classify(global uint *v) {
  uint i = get_global_id(0), x = v[i];
  if (x < 50) {
    if (x < 25) x += 1;
    else        x += 2;
  } else {
    if (x < 75) x += 3;
    else        x += 4;
  }
  v[i] = mix(x);
}
