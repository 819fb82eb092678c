v_mov_b32 v0, -1
v_mov_b32 v1, -1
global_store_dword v[0:1], v0, off
ds_write_b32 v0, v0
s_endpgm
