/* Floats. These targets have no scalar float instructions. */
#include "lowering/select/selector.h"

static const Opcode opcodes[] = {
    [IR_FADD] = OP_v_add_f32,
    [IR_FSUB] = OP_v_sub_f32,
    [IR_FMUL] = OP_v_mul_f32,
    [IR_FMA] = OP_v_fma_f32,
    [IR_FMIN] = OP_v_min_f32,
    [IR_FMAX] = OP_v_max_f32,
    [IR_FLOOR] = OP_v_floor_f32,
    [IR_CEIL] = OP_v_ceil_f32,
    [IR_TRUNC] = OP_v_trunc_f32,
    [IR_RINT] = OP_v_rndne_f32,
    [IR_SQRT] = OP_v_sqrt_f32,
    [IR_RCP] = OP_v_rcp_f32,
    [IR_LDEXP] = OP_v_ldexp_f32,
    [IR_UINT_TO_FLOAT] = OP_v_cvt_f32_u32,
    [IR_INT_TO_FLOAT] = OP_v_cvt_f32_i32,
    [IR_FLOAT_TO_UINT] = OP_v_cvt_u32_f32,
    [IR_FLOAT_TO_INT] = OP_v_cvt_i32_f32,
};

Operand use_float(Selector *s, Node *value) {
    bool negates = value->op == IR_XOR && node_is_constant(value->operands[1], 0x80000000);
    if (negates) value = value->operands[0];
    bool is_absolute = value->op == IR_AND && node_is_constant(value->operands[1], INT32_MAX);
    Operand operand = use(s, is_absolute ? value->operands[0] : value);
    if (operand.kind == OPERAND_CONSTANT) {
        uint64_t bits = operand.value & (is_absolute ? INT32_MAX : UINT32_MAX);
        return constant(negates ? bits ^ 0x80000000 : bits);
    }
    operand.neg = negates;
    operand.abs = is_absolute;
    return operand;
}

static Operand compute(Selector *s, Opcode opcode, Operand a, Operand b, Operand c) {
    return emit_valu(s, opcode, new_register(s->compilation, OPERAND_VGPR, 1), a, b, c)->dst[0];
}

/* The Newton steps need denormals, even in a kernel that flushes them. */
static void keep_denormals(Selector *s, bool keeps) {
    enum { DENORM_32_FIELD = HWREG_MODE | 4 << 6 | (2 - 1) << 11 };
    if (s->compilation->unit->flushes_denormals)
        emit(&s->out, OP_s_setreg_b32, NO_OPERAND, constant(DENORM_32_FIELD),
             in_sgprs(s, constant(keeps ? 3 : 0), 1));
}

/* Correctly rounded: a Newton step on the reciprocal, and two on the quotient. */
static void select_division(Selector *s, Node *node) {
    Compilation *c = s->compilation;
    Operand n = in_vgprs(s, use(s, node->operands[0]), 1),
            d = in_vgprs(s, use(s, node->operands[1]), 1);
    Operand scaled_d = new_register(c, OPERAND_VGPR, 1),
            scaled_n = new_register(c, OPERAND_VGPR, 1), minus_d = scaled_d;
    minus_d.neg = true;
    emit_valu_with_carry(s, OP_v_div_scale_f32, scaled_d, NO_OPERAND, d, d, n);
    emit_valu_with_carry(s, OP_v_div_scale_f32, scaled_n, sgpr(REG_VCC, mask_dwords(c)), n, d, n);
    keep_denormals(s, true);
    Operand reciprocal = compute(s, OP_v_rcp_f32, scaled_d, NO_OPERAND, NO_OPERAND);
    reciprocal = compute(s, OP_v_fma_f32,
                         compute(s, OP_v_fma_f32, minus_d, reciprocal, constant(float_bits(1))),
                         reciprocal, reciprocal);
    Operand quotient = compute(s, OP_v_mul_f32, scaled_n, reciprocal, NO_OPERAND);
    quotient = compute(s, OP_v_fma_f32, compute(s, OP_v_fma_f32, minus_d, quotient, scaled_n),
                       reciprocal, quotient);
    quotient = compute(s, OP_v_div_fmas_f32, compute(s, OP_v_fma_f32, minus_d, quotient, scaled_n),
                       reciprocal, quotient);
    keep_denormals(s, false);
    node->place = compute(s, OP_v_div_fixup_f32, quotient, d, n);
}

void select_float(Selector *s, Node *node) {
    if (node->op == IR_FDIV) {
        select_division(s, node);
        return;
    }
    Opcode opcode = opcodes[node->op];
    Operand sources[3] = {0};
    for (unsigned i = 0; i < 3 && node->operands[i]; i++)
        sources[i] =
            (opcode_info(opcode)->src[i] == TYPE_F32 ? use_float : use)(s, node->operands[i]);
    Operand result = node->place = compute(s, opcode, sources[0], sources[1], sources[2]);
    if (node->spread == SPREAD_SCALAR)
        emit(&s->out, OP_v_readfirstlane_b32, define(s, node), result, NO_OPERAND);
}
