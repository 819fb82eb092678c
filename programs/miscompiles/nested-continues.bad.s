	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.protected	k                       ; -- Begin function k
	.globl	k
	.p2align	8
	.type	k,@function
k:                                      ; @k
; %bb.0:
	s_load_dword s4, s[4:5], 0x4
	s_clause 0x1
	s_load_dword s5, s[6:7], 0x38
	s_load_dwordx4 s[0:3], s[6:7], 0x0
	v_mov_b32_e32 v1, 0
	s_mov_b32 s33, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s4, s4, 0xffff
	s_mul_i32 s8, s8, s4
	s_mov_b32 s4, 0
	v_add3_u32 v0, s5, s8, v0
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	v_add_co_u32 v2, vcc_lo, s2, v0
	v_add_co_ci_u32_e64 v3, null, s3, v1, vcc_lo
	s_mov_b32 s2, 0
	s_mov_b32 s3, 0
	global_load_dword v2, v[2:3], off
.LBB0_1:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_2 Depth 2
                                        ;       Child Loop BB0_3 Depth 3
	v_mov_b32_e32 v4, 1
	s_mov_b32 s10, -1
	s_mov_b32 s11, s4
	s_mov_b32 s5, 0
	s_mov_b32 s8, 0
                                        ; implicit-def: $sgpr6
                                        ; implicit-def: $sgpr7
.LBB0_2:                                ;   Parent Loop BB0_1 Depth=1
                                        ; =>  This Loop Header: Depth=2
                                        ;       Child Loop BB0_3 Depth 3
	s_waitcnt vmcnt(0)
	v_cmp_ne_u32_e32 vcc_lo, 0, v2
	v_mov_b32_e32 v3, v4
	s_xor_b32 s9, s10, -1
	s_andn2_b32 s10, s0, exec_lo
	s_and_b32 s11, s11, exec_lo
	s_mov_b32 s14, 0
	s_or_b32 s13, s10, s11
	s_xor_b32 s10, vcc_lo, -1
	s_mov_b32 s11, 0
                                        ; implicit-def: $sgpr12
	.p2align	6
.LBB0_3:                                ;   Parent Loop BB0_1 Depth=1
                                        ;     Parent Loop BB0_2 Depth=2
                                        ; =>    This Inner Loop Header: Depth=3
	s_xor_b32 s15, s13, -1
	s_add_i32 s16, s14, 1
	s_cmp_gt_u32 s14, 2
	s_cselect_b32 s14, -1, 0
	s_or_b32 s14, s10, s14
	s_and_b32 s14, exec_lo, s14
	s_or_b32 s11, s14, s11
	s_andn2_b32 s14, s13, exec_lo
	s_and_b32 s15, s15, exec_lo
	s_andn2_b32 s12, s12, exec_lo
	s_and_b32 s13, s13, exec_lo
	s_andn2_b32 s7, s7, exec_lo
	s_or_b32 s14, s14, s15
	s_or_b32 s12, s12, s13
	s_or_b32 s7, s7, s15
	s_mov_b32 s13, s14
	s_mov_b32 s14, s16
	s_andn2_b32 exec_lo, exec_lo, s11
	s_cbranch_execnz .LBB0_3
; %bb.4:                                ;   in Loop: Header=BB0_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s11
	s_mov_b32 s10, -1
	s_and_saveexec_b32 s11, s12
; %bb.5:                                ;   in Loop: Header=BB0_2 Depth=2
	v_add_nc_u32_e32 v2, 1, v2
	s_orn2_b32 s10, s9, exec_lo
; %bb.6:                                ;   in Loop: Header=BB0_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s11
	v_mov_b32_e32 v4, 2
	s_and_b32 s10, exec_lo, s10
	s_mov_b32 s11, s7
	s_or_b32 s8, s10, s8
	s_mov_b32 s10, 0
	s_andn2_b32 exec_lo, exec_lo, s8
	s_cbranch_execnz .LBB0_2
; %bb.7:                                ;   in Loop: Header=BB0_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s8
	v_and_b32_e32 v5, 2, v2
	v_cmp_ge_u32_e32 vcc_lo, v3, v5
	s_or_b32 s5, vcc_lo, s5
	s_andn2_b32 s8, s7, exec_lo
	s_and_b32 s12, s7, exec_lo
	s_andn2_b32 s6, s6, exec_lo
	s_and_b32 s9, s9, exec_lo
	s_andn2_b32 s4, s4, exec_lo
	s_or_b32 s11, s8, s12
	s_or_b32 s6, s6, s9
	s_or_b32 s4, s4, s12
	s_mov_b32 s8, 0
	s_andn2_b32 exec_lo, exec_lo, s5
	s_cbranch_execnz .LBB0_2
; %bb.8:                                ;   in Loop: Header=BB0_1 Depth=1
	s_or_b32 exec_lo, exec_lo, s5
	s_add_i32 s2, s2, 1
	s_and_b32 s5, exec_lo, s6
	v_mov_b32_e32 v3, s2
	s_or_b32 s3, s5, s3
	s_andn2_b32 exec_lo, exec_lo, s3
	s_cbranch_execnz .LBB0_1
; %bb.9:
	s_or_b32 exec_lo, exec_lo, s3
	v_add_co_u32 v0, vcc_lo, s0, v0
	v_add_co_ci_u32_e64 v1, null, s1, v1, vcc_lo
	global_store_dword v[0:1], v3, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 272
		.amdhsa_user_sgpr_count 8
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 6
		.amdhsa_next_free_sgpr 34
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	k, .Lfunc_end0-k
                                        ; -- End function
	.set k.num_vgpr, 6
	.set k.num_agpr, 0
	.set k.numbered_sgpr, 34
	.set k.num_named_barrier, 0
	.set k.private_seg_size, 0
	.set k.uses_vcc, 1
	.set k.uses_flat_scratch, 0
	.set k.has_dyn_sized_stack, 0
	.set k.has_recursion, 0
	.set k.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 440
; TotalNumSgprs: 36
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 36
; NumVGPRsForWavesPerEU: 6
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.protected	__clang_ocl_kern_imp_k  ; -- Begin function __clang_ocl_kern_imp_k
	.globl	__clang_ocl_kern_imp_k
	.p2align	2
	.type	__clang_ocl_kern_imp_k,@function
__clang_ocl_kern_imp_k:                 ; @__clang_ocl_kern_imp_k
; %bb.0:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_load_dword s4, s[4:5], 0x4
	s_load_dword s5, s[8:9], 0x28
	v_and_b32_e32 v4, 0x3ff, v31
	v_mov_b32_e32 v5, 0
	s_mov_b32 s19, s33
	s_mov_b32 s6, 0
	s_mov_b32 s33, s32
	s_waitcnt lgkmcnt(0)
	s_and_b32 s4, s4, 0xffff
	s_mul_i32 s12, s12, s4
	s_mov_b32 s4, 0
	v_add3_u32 v4, s5, s12, v4
	s_mov_b32 s5, 0
	v_lshlrev_b64 v[4:5], 2, v[4:5]
	v_add_co_u32 v2, vcc_lo, v2, v4
	v_add_co_ci_u32_e64 v3, null, v3, v5, vcc_lo
	global_load_dword v2, v[2:3], off
.LBB1_1:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB1_2 Depth 2
                                        ;       Child Loop BB1_3 Depth 3
	v_mov_b32_e32 v6, 1
	s_mov_b32 s12, -1
	s_mov_b32 s13, s6
	s_mov_b32 s7, 0
	s_mov_b32 s10, 0
                                        ; implicit-def: $sgpr8
                                        ; implicit-def: $sgpr9
.LBB1_2:                                ;   Parent Loop BB1_1 Depth=1
                                        ; =>  This Loop Header: Depth=2
                                        ;       Child Loop BB1_3 Depth 3
	s_waitcnt vmcnt(0)
	v_cmp_ne_u32_e32 vcc_lo, 0, v2
	v_mov_b32_e32 v3, v6
	s_xor_b32 s11, s12, -1
	s_andn2_b32 s12, s4, exec_lo
	s_and_b32 s13, s13, exec_lo
	s_mov_b32 s16, 0
	s_or_b32 s15, s12, s13
	s_xor_b32 s12, vcc_lo, -1
	s_mov_b32 s13, 0
                                        ; implicit-def: $sgpr14
	.p2align	6
.LBB1_3:                                ;   Parent Loop BB1_1 Depth=1
                                        ;     Parent Loop BB1_2 Depth=2
                                        ; =>    This Inner Loop Header: Depth=3
	s_xor_b32 s17, s15, -1
	s_add_i32 s18, s16, 1
	s_cmp_gt_u32 s16, 2
	s_cselect_b32 s16, -1, 0
	s_or_b32 s16, s12, s16
	s_and_b32 s16, exec_lo, s16
	s_or_b32 s13, s16, s13
	s_andn2_b32 s16, s15, exec_lo
	s_and_b32 s17, s17, exec_lo
	s_andn2_b32 s14, s14, exec_lo
	s_and_b32 s15, s15, exec_lo
	s_andn2_b32 s9, s9, exec_lo
	s_or_b32 s16, s16, s17
	s_or_b32 s14, s14, s15
	s_or_b32 s9, s9, s17
	s_mov_b32 s15, s16
	s_mov_b32 s16, s18
	s_andn2_b32 exec_lo, exec_lo, s13
	s_cbranch_execnz .LBB1_3
; %bb.4:                                ;   in Loop: Header=BB1_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s13
	s_mov_b32 s12, -1
	s_and_saveexec_b32 s13, s14
; %bb.5:                                ;   in Loop: Header=BB1_2 Depth=2
	v_add_nc_u32_e32 v2, 1, v2
	s_orn2_b32 s12, s11, exec_lo
; %bb.6:                                ;   in Loop: Header=BB1_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s13
	v_mov_b32_e32 v6, 2
	s_and_b32 s12, exec_lo, s12
	s_mov_b32 s13, s9
	s_or_b32 s10, s12, s10
	s_mov_b32 s12, 0
	s_andn2_b32 exec_lo, exec_lo, s10
	s_cbranch_execnz .LBB1_2
; %bb.7:                                ;   in Loop: Header=BB1_2 Depth=2
	s_or_b32 exec_lo, exec_lo, s10
	v_and_b32_e32 v7, 2, v2
	v_cmp_ge_u32_e32 vcc_lo, v3, v7
	s_or_b32 s7, vcc_lo, s7
	s_andn2_b32 s10, s9, exec_lo
	s_and_b32 s14, s9, exec_lo
	s_andn2_b32 s8, s8, exec_lo
	s_and_b32 s11, s11, exec_lo
	s_andn2_b32 s6, s6, exec_lo
	s_or_b32 s13, s10, s14
	s_or_b32 s8, s8, s11
	s_or_b32 s6, s6, s14
	s_mov_b32 s10, 0
	s_andn2_b32 exec_lo, exec_lo, s7
	s_cbranch_execnz .LBB1_2
; %bb.8:                                ;   in Loop: Header=BB1_1 Depth=1
	s_or_b32 exec_lo, exec_lo, s7
	s_add_i32 s4, s4, 1
	s_and_b32 s7, exec_lo, s8
	v_mov_b32_e32 v3, s4
	s_or_b32 s5, s7, s5
	s_andn2_b32 exec_lo, exec_lo, s5
	s_cbranch_execnz .LBB1_1
; %bb.9:
	s_or_b32 exec_lo, exec_lo, s5
	v_add_co_u32 v0, vcc_lo, v0, v4
	v_add_co_ci_u32_e64 v1, null, v1, v5, vcc_lo
	s_mov_b32 s33, s19
	global_store_dword v[0:1], v3, off
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	__clang_ocl_kern_imp_k, .Lfunc_end1-__clang_ocl_kern_imp_k
                                        ; -- End function
	.set __clang_ocl_kern_imp_k.num_vgpr, 32
	.set __clang_ocl_kern_imp_k.num_agpr, 0
	.set __clang_ocl_kern_imp_k.numbered_sgpr, 34
	.set __clang_ocl_kern_imp_k.num_named_barrier, 0
	.set __clang_ocl_kern_imp_k.private_seg_size, 0
	.set __clang_ocl_kern_imp_k.uses_vcc, 1
	.set __clang_ocl_kern_imp_k.uses_flat_scratch, 0
	.set __clang_ocl_kern_imp_k.has_dyn_sized_stack, 0
	.set __clang_ocl_kern_imp_k.has_recursion, 0
	.set __clang_ocl_kern_imp_k.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 444
; TotalNumSgprs: 36
; NumVgprs: 32
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.ident	"Debian clang version 22.1.8 (1~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .name:           out
        .offset:         0
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           in
        .offset:         8
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         20
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         28
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         30
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         32
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         34
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         36
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         38
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         80
        .size:           2
        .value_kind:     hidden_grid_dims
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 272
    .language:       OpenCL C
    .language_version:
      - 1
      - 2
    .max_flat_workgroup_size: 256
    .name:           k
    .private_segment_fixed_size: 0
    .sgpr_count:     36
    .sgpr_spill_count: 0
    .symbol:         k.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     6
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
