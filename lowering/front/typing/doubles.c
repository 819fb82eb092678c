/* Constants such as 0.1 are doubles, which the subset lacks. They are taken wherever floats give
 * the very result that doubles would, and refused elsewhere. */
#include "base/bits.h"
#include "lowering/front/typing/typing.h"

#include <math.h>

/* The constant that made an expression a double. Its operands may have been cast to floats. */
static const Expr *find_double_constant(const Expr *expr) {
    for (unsigned i = expr->operand_count; i--;) {
        const Expr *operand = expr->operands[i];
        if (operand->kind == EXPR_CAST) operand = operand->operands[0];
        if (operand->double_state) return find_double_constant(operand);
    }
    return expr;
}

void refuse_double(Parser *p, const Expr *expr) {
    front_error_with_help(
        p->front, find_double_constant(expr)->span,
        "give float constants their suffix, as in 0.1f and M_PI_F, or add --compiler clang",
        "wavesim's own front end does not support the type double, which this constant has");
}

Expr *double_constant(Parser *p, double value, Span span) {
    Expr *constant = expr_constant(p, &type_float, float_bits((float)value), span);
    constant->double_state = (float)value == value ? DOUBLE_EXACT : DOUBLE_ROUNDED;
    constant->precise = value;
    return constant;
}

bool double_value(const Expr *expr, double *value) {
    uint64_t bits;
    if (expr->double_state && expr->kind == EXPR_CONSTANT) *value = expr->precise;
    else if (expr->double_state == DOUBLE_ROUNDED || !constant_value(expr, &bits)) return false;
    else if (expr->type->kind == C_FLOAT) *value = float_from_bits((uint32_t)bits);
    else *value = expr->type->is_signed ? (double)(int64_t)bits : (double)bits;
    return true;
}

bool double_is_exact(const Expr *expr) {
    double value;
    if (expr->type->kind == C_FLOAT) return expr->double_state != DOUBLE_ROUNDED;
    return expr->type->size < 4 || (double_value(expr, &value) && (float)value == value);
}

Expr *double_cast(Parser *p, const Expr *expr, const Type *type, Span span) {
    double value;
    if (!double_value(expr, &value)) refuse_double(p, expr);
    if (type->kind == C_BOOL) return expr_constant(p, type, value != 0, span);
    double end = ldexp(1, (int)(8 * type->size - type->is_signed));
    if (!(value < end && trunc(value) >= (type->is_signed ? -end : 0)))
        front_error(p->front, expr->span, "%s cannot hold this constant",
                    type_with_article(p->arena, type));
    return expr_constant(p, type, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value, span);
}

static Expr *fold(Parser *p, Operator operation, double a, double b, Span span) {
    switch (operation) {
    case OPERATOR_ADD: return double_constant(p, a + b, span);
    case OPERATOR_SUBTRACT: return double_constant(p, a - b, span);
    case OPERATOR_MULTIPLY: return double_constant(p, a * b, span);
    case OPERATOR_DIVIDE: return double_constant(p, a / b, span);
    case OPERATOR_EQUAL: return expr_constant(p, &type_int, a == b, span);
    case OPERATOR_NOT_EQUAL: return expr_constant(p, &type_int, a != b, span);
    case OPERATOR_LESS: return expr_constant(p, &type_int, a < b, span);
    case OPERATOR_LESS_EQUAL: return expr_constant(p, &type_int, a <= b, span);
    case OPERATOR_GREATER: return expr_constant(p, &type_int, a > b, span);
    default: return expr_constant(p, &type_int, a >= b, span);
    }
}

/* The float with which every float compares as it does with `bound`, which no float equals. */
static Expr *float_bound(Parser *p, Operator operation, double bound, bool is_left, Span span) {
    bool rounds_up = (operation == OPERATOR_LESS || operation == OPERATOR_GREATER_EQUAL) != is_left;
    float value = (float)bound;
    if (operation <= OPERATOR_NOT_EQUAL) value = NAN;
    else if ((value > bound) != rounds_up)
        value = nextafterf(value, rounds_up ? INFINITY : -INFINITY);
    return expr_constant(p, &type_float, float_bits(value), span);
}

Expr *double_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    double a, b;
    bool knows_left = double_value(left, &a), knows_right = double_value(right, &b);
    if (knows_left && knows_right)
        return fold(p, operation, a, b, (left->double_state ? left : right)->span);
    /* One operation on floats, done in double and then rounded, is the operation on floats. */
    if (double_is_exact(left) && double_is_exact(right)) return NULL;
    if (operation >= OPERATOR_EQUAL && knows_left && double_is_exact(right))
        return expr_binary(p, operation, float_bound(p, operation, a, true, left->span), right,
                           span);
    if (operation >= OPERATOR_EQUAL && knows_right && double_is_exact(left))
        return expr_binary(p, operation, left, float_bound(p, operation, b, false, right->span),
                           span);
    refuse_double(p, left->double_state ? left : right);
}
