; Waves that read what others write, through LDS and global memory, with races.
; wavesim: --grid 192 --group 96 --arg 0=uint[64]:iota
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_mov_b32 s6, 12
    v_lshlrev_b32 v1, 2, v0
    v_mov_b32 v2, v0
    s_waitcnt lgkmcnt(0)
again:
    ds_write_b32 v1, v2
    scratch_store_dword off, v2, s6
    s_barrier
    v_sub_nc_u32 v3, 380, v1
    ds_read_b32 v3, v3
    v_and_b32 v4, 252, v2
    global_atomic_add v5, v4, v0, s[4:5] glc
    scratch_load_dword v6, off, s6 offset:1
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_add_nc_u32 v2, v3, v5
    v_and_b32 v3, 2, v2
    v_cmp_eq_u32 vcc_lo, 0, v3
    s_and_saveexec_b32 s7, vcc_lo
    global_store_dword v4, v2, s[4:5]
    s_or_b32 exec_lo, exec_lo, s7
    s_sub_u32 s6, s6, 1
    s_cmp_lg_u32 s6, 0
    s_cbranch_scc1 again
    s_endpgm
