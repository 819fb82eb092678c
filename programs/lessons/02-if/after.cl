// Fix: Gather the rare items into a list first, and launch one lane for each. The same work now
//   fills one wave, where it kept every wave busy.
// wavesim: -O0 --grid 32 --group 32 --arg item=[1024]:iota
// wavesim: --arg list=5,37,69,101,133,165,197,229,261,293,325,357,389,421,453,485,517,549,581,613,645,677,709,741,773,805,837,869,901,933,965,997

kernel void rare(global uint *item,
                 global const uint *list) {
  uint i = list[get_global_id(0)];
  uint x = item[i];
  for (uint k = 0; k < 12; k++)
    x = x * x + k;
  item[i] = x;
}
