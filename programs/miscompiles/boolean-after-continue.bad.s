	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	k                       ; -- Begin function k
	.globl	k
	.p2align	8
	.type	k,@function
k:                                      ; @k
; %bb.0:
	s_load_b32 s5, s[0:1], 0x4
	s_load_b64 s[0:1], s[2:3], 0x30
	s_mov_b64 s[6:7], 0
	s_mov_b64 s[8:9], 0
	s_mov_b32 s33, 0
	s_waitcnt lgkmcnt(0)
	s_and_b32 s1, s5, 0xffff
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_mad_u64_u32 v[2:3], null, s4, s1, v[0:1]
	v_mov_b32_e32 v1, 0
                                        ; implicit-def: $sgpr4_sgpr5
	v_add_co_u32 v0, null, s0, v2
	s_mov_b64 s[0:1], 0
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB0_1:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_3 Depth 2
	v_mov_b32_e32 v2, v1
	s_xor_b64 s[10:11], s[6:7], -1
	s_mov_b64 s[12:13], 0
                                        ; implicit-def: $sgpr14_sgpr15
                                        ; implicit-def: $sgpr18_sgpr19
                                        ; implicit-def: $sgpr16_sgpr17
	s_branch .LBB0_3
	.p2align	6
.LBB0_2:                                ;   in Loop: Header=BB0_3 Depth=2
	s_or_b64 exec, exec, s[20:21]
	s_xor_b64 s[20:21], s[16:17], -1
	s_and_b64 s[22:23], exec, s[18:19]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_or_b64 s[12:13], s[22:23], s[12:13]
	s_and_not1_b64 s[14:15], s[14:15], exec
	s_and_b64 s[20:21], s[20:21], exec
	s_or_b64 s[14:15], s[14:15], s[20:21]
	s_and_not1_b64 exec, exec, s[12:13]
	s_cbranch_execz .LBB0_5
.LBB0_3:                                ;   Parent Loop BB0_1 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	v_cmp_lt_u32_e32 vcc, 1, v1
	v_add_nc_u32_e32 v1, 1, v1
	s_or_b64 s[16:17], s[16:17], exec
	s_or_b64 s[18:19], s[18:19], exec
	s_or_b64 s[22:23], s[10:11], vcc
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_saveexec_b64 s[20:21], s[22:23]
	s_cbranch_execz .LBB0_2
; %bb.4:                                ;   in Loop: Header=BB0_3 Depth=2
	v_cmp_ge_u32_e32 vcc, v1, v0
	s_and_not1_b64 s[18:19], s[18:19], exec
	s_and_not1_b64 s[16:17], s[16:17], exec
	s_and_b64 s[22:23], vcc, exec
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b64 s[18:19], s[18:19], s[22:23]
	s_branch .LBB0_2
	.p2align	6
.LBB0_5:                                ;   in Loop: Header=BB0_1 Depth=1
	s_or_b64 exec, exec, s[12:13]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b64 s[12:13], exec, s[14:15]
	s_or_b64 s[8:9], s[12:13], s[8:9]
	s_or_b64 s[6:7], s[6:7], exec
	s_and_not1_b64 exec, exec, s[8:9]
	s_cbranch_execnz .LBB0_1
; %bb.6:                                ;   in Loop: Header=BB0_1 Depth=1
	s_or_b64 exec, exec, s[8:9]
	v_add_nc_u32_e32 v1, 1, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_u32_e32 v1, v0, v1
	v_add_nc_u32_e32 v2, -3, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_gt_u32_e32 vcc, -2, v2
	s_or_b64 s[0:1], vcc, s[0:1]
	s_and_not1_b64 s[6:7], s[6:7], exec
	s_and_b64 s[8:9], s[10:11], exec
	s_and_not1_b64 s[4:5], s[4:5], exec
	s_or_b64 s[6:7], s[6:7], s[8:9]
	s_or_b64 s[4:5], s[4:5], s[8:9]
	s_mov_b64 s[8:9], 0
	s_and_not1_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB0_1
; %bb.7:
	s_set_inst_prefetch_distance 0x2
	s_or_b64 exec, exec, s[0:1]
	v_mov_b32_e32 v1, 0
	s_mov_b64 s[0:1], 0
	s_and_b64 s[6:7], s[4:5], exec
                                        ; implicit-def: $sgpr4_sgpr5
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB0_8:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB0_10 Depth 2
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v2, v1
	s_xor_b64 s[10:11], s[6:7], -1
	s_mov_b64 s[12:13], 0
                                        ; implicit-def: $sgpr14_sgpr15
                                        ; implicit-def: $sgpr18_sgpr19
                                        ; implicit-def: $sgpr16_sgpr17
	s_branch .LBB0_10
	.p2align	6
.LBB0_9:                                ;   in Loop: Header=BB0_10 Depth=2
	s_or_b64 exec, exec, s[20:21]
	s_xor_b64 s[20:21], s[16:17], -1
	s_and_b64 s[22:23], exec, s[18:19]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_or_b64 s[12:13], s[22:23], s[12:13]
	s_and_not1_b64 s[14:15], s[14:15], exec
	s_and_b64 s[20:21], s[20:21], exec
	s_or_b64 s[14:15], s[14:15], s[20:21]
	s_and_not1_b64 exec, exec, s[12:13]
	s_cbranch_execz .LBB0_12
.LBB0_10:                               ;   Parent Loop BB0_8 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	v_cmp_lt_u32_e32 vcc, 1, v1
	v_add_nc_u32_e32 v1, 1, v1
	s_or_b64 s[16:17], s[16:17], exec
	s_or_b64 s[18:19], s[18:19], exec
	s_or_b64 s[22:23], s[10:11], vcc
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_saveexec_b64 s[20:21], s[22:23]
	s_cbranch_execz .LBB0_9
; %bb.11:                               ;   in Loop: Header=BB0_10 Depth=2
	v_cmp_ge_u32_e32 vcc, v1, v0
	s_and_not1_b64 s[18:19], s[18:19], exec
	s_and_not1_b64 s[16:17], s[16:17], exec
	s_and_b64 s[22:23], vcc, exec
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b64 s[18:19], s[18:19], s[22:23]
	s_branch .LBB0_9
	.p2align	6
.LBB0_12:                               ;   in Loop: Header=BB0_8 Depth=1
	s_or_b64 exec, exec, s[12:13]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b64 s[12:13], exec, s[14:15]
	s_or_b64 s[8:9], s[12:13], s[8:9]
	s_or_b64 s[6:7], s[6:7], exec
	s_and_not1_b64 exec, exec, s[8:9]
	s_cbranch_execnz .LBB0_8
; %bb.13:                               ;   in Loop: Header=BB0_8 Depth=1
	s_or_b64 exec, exec, s[8:9]
	v_add_nc_u32_e32 v1, 1, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_u32_e32 v1, v0, v1
	v_add_nc_u32_e32 v2, -3, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_gt_u32_e32 vcc, -2, v2
	s_or_b64 s[0:1], vcc, s[0:1]
	s_and_not1_b64 s[6:7], s[6:7], exec
	s_and_b64 s[8:9], s[10:11], exec
	s_and_not1_b64 s[4:5], s[4:5], exec
	s_or_b64 s[6:7], s[6:7], s[8:9]
	s_or_b64 s[4:5], s[4:5], s[8:9]
	s_mov_b64 s[8:9], 0
	s_and_not1_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB0_8
; %bb.14:
	s_set_inst_prefetch_distance 0x2
	s_or_b64 exec, exec, s[0:1]
	s_load_b64 s[0:1], s[2:3], 0x0
	v_mov_b32_e32 v1, 0
	v_cndmask_b32_e64 v2, 0, 1, s[4:5]
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v0, vcc, s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s1, v1, vcc
	global_store_b32 v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 264
		.amdhsa_user_sgpr_count 4
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 34
		.amdhsa_reserve_vcc 1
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
		.amdhsa_inst_pref_size 5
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
	.set k.num_vgpr, 4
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
; codeLenInByte = 592
; TotalNumSgprs: 36
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 36
; NumVGPRsForWavesPerEU: 4
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 4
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
	s_load_b32 s2, s[4:5], 0x4
	s_load_b64 s[0:1], s[8:9], 0x28
	v_and_b32_e32 v2, 0x3ff, v31
	s_mov_b32 s22, s33
	s_mov_b64 s[4:5], 0
	s_mov_b64 s[6:7], 0
	s_mov_b32 s33, s32
	s_waitcnt lgkmcnt(0)
	s_and_b32 s1, s2, 0xffff
                                        ; implicit-def: $sgpr2_sgpr3
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_mad_u64_u32 v[4:5], null, s12, s1, v[2:3]
	v_mov_b32_e32 v3, 0
	v_add_co_u32 v2, null, s0, v4
	s_mov_b64 s[0:1], 0
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB1_1:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB1_3 Depth 2
	v_mov_b32_e32 v4, v3
	s_xor_b64 s[8:9], s[4:5], -1
	s_mov_b64 s[10:11], 0
                                        ; implicit-def: $sgpr12_sgpr13
                                        ; implicit-def: $sgpr16_sgpr17
                                        ; implicit-def: $sgpr14_sgpr15
	s_branch .LBB1_3
	.p2align	6
.LBB1_2:                                ;   in Loop: Header=BB1_3 Depth=2
	s_or_b64 exec, exec, s[18:19]
	s_xor_b64 s[18:19], s[14:15], -1
	s_and_b64 s[20:21], exec, s[16:17]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_or_b64 s[10:11], s[20:21], s[10:11]
	s_and_not1_b64 s[12:13], s[12:13], exec
	s_and_b64 s[18:19], s[18:19], exec
	s_or_b64 s[12:13], s[12:13], s[18:19]
	s_and_not1_b64 exec, exec, s[10:11]
	s_cbranch_execz .LBB1_5
.LBB1_3:                                ;   Parent Loop BB1_1 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	v_cmp_lt_u32_e32 vcc, 1, v3
	v_add_nc_u32_e32 v3, 1, v3
	s_or_b64 s[14:15], s[14:15], exec
	s_or_b64 s[16:17], s[16:17], exec
	s_or_b64 s[20:21], s[8:9], vcc
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_saveexec_b64 s[18:19], s[20:21]
	s_cbranch_execz .LBB1_2
; %bb.4:                                ;   in Loop: Header=BB1_3 Depth=2
	v_cmp_ge_u32_e32 vcc, v3, v2
	s_and_not1_b64 s[16:17], s[16:17], exec
	s_and_not1_b64 s[14:15], s[14:15], exec
	s_and_b64 s[20:21], vcc, exec
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b64 s[16:17], s[16:17], s[20:21]
	s_branch .LBB1_2
	.p2align	6
.LBB1_5:                                ;   in Loop: Header=BB1_1 Depth=1
	s_or_b64 exec, exec, s[10:11]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b64 s[10:11], exec, s[12:13]
	s_or_b64 s[6:7], s[10:11], s[6:7]
	s_or_b64 s[4:5], s[4:5], exec
	s_and_not1_b64 exec, exec, s[6:7]
	s_cbranch_execnz .LBB1_1
; %bb.6:                                ;   in Loop: Header=BB1_1 Depth=1
	s_or_b64 exec, exec, s[6:7]
	v_add_nc_u32_e32 v3, 1, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_u32_e32 v3, v2, v3
	v_add_nc_u32_e32 v4, -3, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_gt_u32_e32 vcc, -2, v4
	s_or_b64 s[0:1], vcc, s[0:1]
	s_and_not1_b64 s[4:5], s[4:5], exec
	s_and_b64 s[6:7], s[8:9], exec
	s_and_not1_b64 s[2:3], s[2:3], exec
	s_or_b64 s[4:5], s[4:5], s[6:7]
	s_or_b64 s[2:3], s[2:3], s[6:7]
	s_mov_b64 s[6:7], 0
	s_and_not1_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB1_1
; %bb.7:
	s_set_inst_prefetch_distance 0x2
	s_or_b64 exec, exec, s[0:1]
	v_mov_b32_e32 v3, 0
	s_mov_b64 s[0:1], 0
	s_and_b64 s[4:5], s[2:3], exec
                                        ; implicit-def: $sgpr2_sgpr3
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB1_8:                                ; =>This Loop Header: Depth=1
                                        ;     Child Loop BB1_10 Depth 2
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v4, v3
	s_xor_b64 s[8:9], s[4:5], -1
	s_mov_b64 s[10:11], 0
                                        ; implicit-def: $sgpr12_sgpr13
                                        ; implicit-def: $sgpr16_sgpr17
                                        ; implicit-def: $sgpr14_sgpr15
	s_branch .LBB1_10
	.p2align	6
.LBB1_9:                                ;   in Loop: Header=BB1_10 Depth=2
	s_or_b64 exec, exec, s[18:19]
	s_xor_b64 s[18:19], s[14:15], -1
	s_and_b64 s[20:21], exec, s[16:17]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_or_b64 s[10:11], s[20:21], s[10:11]
	s_and_not1_b64 s[12:13], s[12:13], exec
	s_and_b64 s[18:19], s[18:19], exec
	s_or_b64 s[12:13], s[12:13], s[18:19]
	s_and_not1_b64 exec, exec, s[10:11]
	s_cbranch_execz .LBB1_12
.LBB1_10:                               ;   Parent Loop BB1_8 Depth=1
                                        ; =>  This Inner Loop Header: Depth=2
	v_cmp_lt_u32_e32 vcc, 1, v3
	v_add_nc_u32_e32 v3, 1, v3
	s_or_b64 s[14:15], s[14:15], exec
	s_or_b64 s[16:17], s[16:17], exec
	s_or_b64 s[20:21], s[8:9], vcc
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_saveexec_b64 s[18:19], s[20:21]
	s_cbranch_execz .LBB1_9
; %bb.11:                               ;   in Loop: Header=BB1_10 Depth=2
	v_cmp_ge_u32_e32 vcc, v3, v2
	s_and_not1_b64 s[16:17], s[16:17], exec
	s_and_not1_b64 s[14:15], s[14:15], exec
	s_and_b64 s[20:21], vcc, exec
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b64 s[16:17], s[16:17], s[20:21]
	s_branch .LBB1_9
	.p2align	6
.LBB1_12:                               ;   in Loop: Header=BB1_8 Depth=1
	s_or_b64 exec, exec, s[10:11]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b64 s[10:11], exec, s[12:13]
	s_or_b64 s[6:7], s[10:11], s[6:7]
	s_or_b64 s[4:5], s[4:5], exec
	s_and_not1_b64 exec, exec, s[6:7]
	s_cbranch_execnz .LBB1_8
; %bb.13:                               ;   in Loop: Header=BB1_8 Depth=1
	s_or_b64 exec, exec, s[6:7]
	v_add_nc_u32_e32 v3, 1, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_u32_e32 v3, v2, v3
	v_add_nc_u32_e32 v4, -3, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_gt_u32_e32 vcc, -2, v4
	s_or_b64 s[0:1], vcc, s[0:1]
	s_and_not1_b64 s[4:5], s[4:5], exec
	s_and_b64 s[6:7], s[8:9], exec
	s_and_not1_b64 s[2:3], s[2:3], exec
	s_or_b64 s[4:5], s[4:5], s[6:7]
	s_or_b64 s[2:3], s[2:3], s[6:7]
	s_mov_b64 s[6:7], 0
	s_and_not1_b64 exec, exec, s[0:1]
	s_cbranch_execnz .LBB1_8
; %bb.14:
	s_set_inst_prefetch_distance 0x2
	s_or_b64 exec, exec, s[0:1]
	v_mov_b32_e32 v3, 0
	v_cndmask_b32_e64 v4, 0, 1, s[2:3]
	s_mov_b32 s33, s22
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[2:3], 2, v[2:3]
	v_add_co_u32 v0, vcc, v0, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, v1, v3, vcc
	global_store_b32 v[0:1], v4, off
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
; codeLenInByte = 800
; TotalNumSgprs: 36
; NumVgprs: 32
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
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
      - .offset:         8
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         12
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         20
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         22
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         24
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         26
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         28
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         30
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         48
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         72
        .size:           2
        .value_kind:     hidden_grid_dims
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 264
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
    .vgpr_count:     4
    .vgpr_spill_count: 0
    .wavefront_size: 64
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
