#include "lowering/optimize/evaluate.h"

#include "base/bits.h"

#include <math.h>

static bool compares(Predicate predicate, uint64_t a, uint64_t b, unsigned width) {
    if (predicate & ON_FLOATS) {
        float x = float_from_bits((uint32_t)a), y = float_from_bits((uint32_t)b);
        return predicate & (x < y    ? IF_LESS
                            : x > y  ? IF_GREATER
                            : x == y ? IF_EQUAL
                                     : IF_UNORDERED);
    }
    uint64_t bias = predicate & ON_SIGNED ? UINT64_C(1) << (width - 1) : 0;
    return predicate & (a == b ? IF_EQUAL : (a ^ bias) < (b ^ bias) ? IF_LESS : IF_GREATER);
}

/* A NaN's bits are the hardware's business, so none is made here. */
static bool evaluate_float(IrOp op, uint64_t a, uint64_t b, uint64_t c, uint64_t *result) {
    float x = float_from_bits((uint32_t)a), y = float_from_bits((uint32_t)b), value;
    switch (op) {
    case IR_FADD: value = x + y; break;
    case IR_FSUB: value = x - y; break;
    case IR_FMUL: value = x * y; break;
    case IR_FDIV: value = x / y; break;
    case IR_FMA: value = fmaf(x, y, float_from_bits((uint32_t)c)); break;
    case IR_LDEXP: value = ldexpf(x, (int32_t)b); break;
    case IR_UINT_TO_FLOAT: value = (float)(uint32_t)a; break;
    case IR_INT_TO_FLOAT: value = (float)(int32_t)a; break;
    default: return false;
    }
    *result = float_bits(value);
    return !isnan(value);
}

static bool evaluate_division(IrOp op, uint64_t a, uint64_t b, unsigned width, uint64_t *result) {
    int64_t x = sign_extend(a, width), y = sign_extend(b, width);
    if (!b || (op >= IR_SDIV && y == -1)) return false;
    *result = op == IR_UDIV   ? a / b
              : op == IR_UREM ? a % b
                              : (uint64_t)(op == IR_SDIV ? x / y : x % y);
    return true;
}

bool ir_evaluate(const Node *node, uint64_t *result) {
    uint64_t values[3] = {0};
    for (unsigned i = 0; i < 3 && node->operands[i]; i++) {
        if (node->operands[i]->op != IR_CONSTANT) return false;
        values[i] = node->operands[i]->bits;
    }
    if (!node->operands[0]) return false;
    unsigned width = ir_width(node->operands[0]->type), count = values[1] & (width - 1);
    uint64_t a = values[0], b = values[1];
    int64_t x = sign_extend(a, width), y = sign_extend(b, width);
    switch (node->op) {
    case IR_ADD: *result = a + b; break;
    case IR_SUB: *result = a - b; break;
    case IR_MUL:
    case IR_UMUL_WIDE: *result = a * b; break;
    case IR_SMUL_WIDE: *result = (uint64_t)(x * y); break;
    case IR_UMUL_HIGH: *result = a * b >> 32; break;
    case IR_SMUL_HIGH: *result = (uint64_t)(x * y) >> 32; break;
    case IR_UDIV:
    case IR_UREM:
    case IR_SDIV:
    case IR_SREM: return evaluate_division(node->op, a, b, width, result);
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    case IR_XOR: *result = a ^ b; break;
    case IR_SHL: *result = a << count; break;
    case IR_LSHR: *result = a >> count; break;
    case IR_ASHR: *result = (uint64_t)(x >> count); break;
    case IR_UMIN: *result = MIN(a, b); break;
    case IR_UMAX: *result = MAX(a, b); break;
    case IR_SMIN: *result = (uint64_t)MIN(x, y); break;
    case IR_SMAX: *result = (uint64_t)MAX(x, y); break;
    case IR_SIGN_EXTEND: *result = (uint64_t)sign_extend(a, (unsigned)node->bits); break;
    case IR_POPCOUNT: *result = count_bits(a); break;
    case IR_FIRST_HIGH: *result = a ? (uint64_t)__builtin_clz((uint32_t)a) : UINT32_MAX; break;
    case IR_FIRST_LOW: *result = a ? (uint64_t)__builtin_ctzll(a) : UINT32_MAX; break;
    case IR_PACK: *result = a | b << 32; break;
    case IR_COMPARE: *result = compares((Predicate)node->bits, a, b, width); break;
    default: return evaluate_float(node->op, a, b, values[2], result);
    }
    return true;
}
