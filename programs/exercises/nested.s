; nested.cl, compiled with one mistake. See README.md.
    .file 1 "nested.cl"
nested:
    .loc 1 1    ; kernel void nested(global uint *out, global const uint *in) {
    s_load_dwordx4 s[0:3], s[0:1], 0
    .loc 1 2    ; uint t = get_local_id(0), v = in[t];
    v_lshlrev_b32_e32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v1, s[2:3]
    .loc 1 3    ; if (v > 2) {
    s_waitcnt vmcnt(0)
    v_cmp_lt_u32_e32 vcc_lo, 2, v1
    s_and_saveexec_b32 s2, vcc_lo
    s_xor_b32 s2, exec_lo, s2
    s_cbranch_execz .Ljoin2
    .loc 1 4    ; if (v & 1) out[t] = 1;
    v_and_b32_e32 v1, 1, v1
    v_cmp_ne_u32_e32 vcc_lo, 0, v1
    s_and_saveexec_b32 s3, vcc_lo
    s_not_b32 s3, vcc_lo
    s_cbranch_execz .Lelse3
    v_lshlrev_b32_e32 v0, 2, v0
    v_mov_b32_e32 v1, 1
    global_store_dword v0, v1, s[0:1]
.Lelse3:
    .loc 1 5    ; else out[t] = 2;
    s_or_saveexec_b32 s3, s3
    s_xor_b32 exec_lo, exec_lo, s3
    s_cbranch_execz .Ljoin3
    v_lshlrev_b32_e32 v0, 2, v0
    v_mov_b32_e32 v1, 2
    global_store_dword v0, v1, s[0:1]
.Ljoin3:
    s_or_b32 exec_lo, exec_lo, s3
.Ljoin2:
    .loc 1 6    ; }
    s_or_b32 exec_lo, exec_lo, s2
    .loc 1 7    ; }
    s_endpgm
