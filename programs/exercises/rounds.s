; rounds.cl, compiled with one mistake. See README.md.
    .file 1 "rounds.cl"
rounds:
    .loc 1 1    ; kernel void rounds(global uint *out, global const uint *in) {
    s_load_dwordx4 s[0:3], s[0:1], 0
    .loc 1 2    ; uint t = get_local_id(0), v = in[t], steps = 0;
    v_lshlrev_b32_e32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v1, s[2:3]
    .loc 1 3    ; for (uint round = 0; round < 2; round++)
    s_mov_b32 s2, 0
    s_mov_b32 s3, 0
    v_mov_b32_e32 v2, 0
    s_waitcnt vmcnt(0)
.Lloop3:
    s_cmp_ge_u32 s2, 2
    s_cbranch_scc1 .Lexit2
    .loc 1 4    ; for (uint left = v; left; left--) steps++;
    v_mov_b32_e32 v3, v1
.Lloop5:
    v_cmp_eq_u32_e32 vcc_lo, 0, v3
    s_and_b32 s4, vcc_lo, exec_lo
    s_or_b32 s3, s4, s3
    s_andn2_b32 exec_lo, exec_lo, s3
    s_cbranch_execz .Lexit4
    v_add_nc_u32_e32 v2, 1, v2
    v_add_nc_u32_e32 v3, -1, v3
    s_cbranch_execnz .Lloop5
.Lexit4:
    s_or_b32 exec_lo, exec_lo, s3
    .loc 1 3    ; for (uint round = 0; round < 2; round++)
    s_add_i32 s2, s2, 1
    s_branch .Lloop3
.Lexit2:
    .loc 1 5    ; out[t] = steps;
    v_lshlrev_b32_e32 v0, 2, v0
    global_store_dword v0, v2, s[0:1]
    .loc 1 6    ; }
    s_endpgm
