/* How many low bits of a value can be set. Nodes are asked in order, so this never recurses. */
#include "lowering/ir/ir.h"

static unsigned width_so_far(const Node *value) {
    if (value->op == IR_CONSTANT)
        return value->bits ? 64U - (unsigned)__builtin_clzll(value->bits) : 1;
    if (value->op == IR_LOCAL_ID) return 10;
    return value->known_width ? value->known_width : 32;
}

static unsigned work_out(const Node *value) {
    const Node *second = value->operands[1];
    unsigned a = value->operands[0] ? width_so_far(value->operands[0]) : 32,
             b = second ? width_so_far(second) : 32;
    bool has_count = second && second->op == IR_CONSTANT;
    unsigned count = has_count ? second->bits & 31 : 0;
    switch (value->op) {
    case IR_AND:
    case IR_UMIN: return MIN(a, b);
    case IR_UREM: return has_count && second->bits ? MIN(a, b) : 32;
    case IR_OR:
    case IR_XOR:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return MAX(a, b);
    case IR_ADD: return MAX(a, b) + 1;
    case IR_MUL: return a + b;
    case IR_UMUL_HIGH: return a + b > 33 ? a + b - 32 : 1;
    case IR_SHL: return has_count ? a + count : 32;
    case IR_LSHR: return a > count ? a - count : 1;
    case IR_SELECT: return MAX(b, width_so_far(value->operands[2]));
    case IR_POPCOUNT:
    case IR_LANE: return 6;
    case IR_LOAD: return value->access.is_signed ? 32 : 8U * value->access.bytes;
    default: return 32;
    }
}

unsigned ir_known_width(Node *value) {
    if (node_is(value, IS_LEAF)) return width_so_far(value);
    unsigned width = work_out(value);
    value->known_width = (uint8_t)MIN(width, width_so_far(value));
    return value->known_width;
}
