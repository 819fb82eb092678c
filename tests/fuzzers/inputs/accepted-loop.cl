kernel void k(global int *o) { for (int i = 0; i < get_global_id(0) % 4; i++) o[get_global_id(0)] += i; }
