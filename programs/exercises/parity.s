; parity.cl, compiled with one mistake. See README.md.
    .file 1 "parity.cl"
parity:
    .loc 1 1    ; kernel void parity(global uint *out, global const uint *in) {
    s_load_dwordx4 s[0:3], s[0:1], 0
    .loc 1 2    ; uint t = get_local_id(0), left = in[t];
    v_lshlrev_b32_e32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v1, s[2:3]
    .loc 1 4    ; do odd = !odd;
    s_mov_b32 s3, 0
    s_mov_b32 s4, 0
    s_waitcnt vmcnt(0)
.Lloop3:
    s_andn2_b32 s4, exec_lo, s4
    .loc 1 5    ; while (--left);
    v_add_nc_u32_e32 v1, -1, v1
    v_cmp_eq_u32_e32 vcc_lo, 0, v1
    s_mov_b32 s2, s4
    s_and_b32 s5, vcc_lo, exec_lo
    s_or_b32 s3, s5, s3
    s_andn2_b32 exec_lo, exec_lo, s3
    s_cbranch_execnz .Lloop3
    s_or_b32 exec_lo, exec_lo, s3
    .loc 1 6    ; out[t] = odd;
    v_lshlrev_b32_e32 v0, 2, v0
    v_cndmask_b32_e64 v1, 0, 1, s2
    global_store_dword v0, v1, s[0:1]
    .loc 1 7    ; }
    s_endpgm
