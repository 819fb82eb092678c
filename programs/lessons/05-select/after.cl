// Fix: Write what you mean. One compare and one v_cndmask_b32 do it, with no multiply and no
//   change of mask.
// wavesim: -O2 --grid 1024 --group 64 --arg data=random:100 --arg most=50

kernel void limit(global int *data,
                  int most) {
  int i = get_global_id(0);
  int x = data[i];
  x = x > most ? most : x;
  data[i] = x;
}
