/* Constant expressions, by the reference's arithmetic. */
#include "lowering/front/typing/typing.h"
#include "lowering/reference/arithmetic.h"

bool constant_value(const Expr *expr, uint64_t *bits) {
    uint64_t values[MAX_BUILTIN_OPERANDS] = {0};
    switch (expr->kind) {
    case EXPR_CONSTANT: *bits = expr->bits; return true;
    case EXPR_VARIABLE: return expr->operand_count && constant_value(expr->operands[0], bits);
    case EXPR_AND:
    case EXPR_OR:
        return constant_value(expr->operands[0], bits) &&
               (*bits == (expr->kind == EXPR_OR) || constant_value(expr->operands[1], bits));
    case EXPR_CONDITIONAL:
        return constant_value(expr->operands[0], bits) &&
               constant_value(expr->operands[*bits ? 1 : 2], bits);
    default:
        if (!arithmetic_covers(expr)) return false;
        for (unsigned i = 0; i < expr->operand_count; i++)
            if (!constant_value(expr->operands[i], &values[i])) return false;
        const char *problem = arithmetic_apply(expr, values, bits);
        return !problem || problem == arithmetic_overflow;
    }
}
