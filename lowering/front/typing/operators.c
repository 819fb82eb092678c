/* C's rules for each operator: C99 6.5, as OpenCL C amends it. */
#include "lowering/front/typing/typing.h"

void reject_operand(Parser *p, const Expr *operand, Span span) {
    front_error(p->front, span, "this operator does not take %s",
                type_with_article(p->arena, operand->type));
}

static bool is_lvalue(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREFERENCE;
}

Expr *expr_address(Parser *p, Expr *lvalue, Span span) {
    if (!is_lvalue(lvalue)) front_error(p->front, span, "this has no address");
    const Type *pointer = type_pointer_to(p->arena, lvalue->type);
    if (lvalue->kind == EXPR_DEREFERENCE)
        return expr_wrap(p, EXPR_CAST, pointer, span, lvalue->operands[0]);
    Expr *address = expr_new(p, EXPR_ADDRESS, pointer, span, 0, NULL);
    address->variable = lvalue->variable;
    lvalue->variable->is_in_memory = true;
    return address;
}

Expr *expr_unary(Parser *p, Operator operation, Expr *operand, Span span) {
    operand = operation == OPERATOR_NOT ? expr_condition(p, operand) : expr_promote(p, operand);
    if (operation == OPERATOR_COMPLEMENT && !type_is_integer(operand->type))
        reject_operand(p, operand, span);
    double value;
    if (operand->double_state && double_value(operand, &value))
        return double_constant(p, -value, span);
    Expr *expr = expr_wrap(p, EXPR_UNARY, type_unqualified(p->arena, operand->type), span, operand);
    expr->operation = operation;
    expr->double_state = operand->double_state;
    return expr_promote(p, expr);
}

static Expr *move_pointer(Parser *p, Expr *pointer, Expr *index, bool backwards, Span span) {
    uint64_t size = pointer->type->base->size;
    if (!type_is_integer(index->type))
        front_error(p->front, index->span, "an index must be an integer, not %s",
                    type_with_article(p->arena, index->type));
    Expr *moved = expr_new(p, EXPR_INDEX, type_unqualified(p->arena, pointer->type), span, 2,
                           (Expr *[]){pointer, expr_promote(p, index)});
    moved->bits = backwards ? -size : size;
    return moved;
}

static Expr *pointer_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    bool left_is_pointer = left->type->kind == C_POINTER,
         both = left_is_pointer && right->type->kind == C_POINTER;
    if (operation == OPERATOR_ADD)
        return left_is_pointer ? move_pointer(p, left, right, false, span)
                               : move_pointer(p, right, left, false, span);
    if (operation == OPERATOR_SUBTRACT && left_is_pointer && !both)
        return move_pointer(p, left, right, true, span);
    const Type *type = left_is_pointer && !(both && expr_is_null(left)) ? left->type : right->type;
    if (operation != OPERATOR_SUBTRACT && operation < OPERATOR_EQUAL)
        reject_operand(p, left_is_pointer ? left : right, span);
    left = expr_convert(p, left, type);
    right = expr_convert(p, right, type);
    if (operation != OPERATOR_SUBTRACT)
        return expr_promote(p, expr_compare(p, operation, left, right, span));
    const Type *signed_address = type_integer(type->size, true);
    Expr *bytes = expr_binary(p, operation, expr_cast(p, left, signed_address, span),
                              expr_cast(p, right, signed_address, span), span);
    return expr_binary(p, OPERATOR_DIVIDE, bytes,
                       expr_constant(p, &type_long, MAX(type->base->size, 1), span), span);
}

Expr *expr_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    left = expr_value(p, left);
    right = expr_value(p, right);
    if (left->type->kind == C_POINTER || right->type->kind == C_POINTER)
        return pointer_binary(p, operation, left, right, span);
    bool is_shift = operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT,
         is_comparison = operation >= OPERATOR_EQUAL;
    bool has_float = left->type->kind == C_FLOAT || right->type->kind == C_FLOAT;
    if (has_float && operation == OPERATOR_REMAINDER)
        front_error_with_help(p->front, span, "the remainder of floats is fmod(x, y)",
                              "this operator does not take a float");
    if (has_float && operation > OPERATOR_REMAINDER && !is_comparison)
        reject_operand(p, left->type->kind == C_FLOAT ? left : right, span);
    bool is_double = left->double_state || right->double_state;
    Expr *simpler = is_double ? double_binary(p, operation, left, right, span) : NULL;
    if (simpler) return simpler;
    const Type *type = type_common(left->type, is_shift ? left->type : right->type);
    left = expr_convert(p, left, type);
    right = expr_convert(p, right, type);
    if (is_comparison) return expr_promote(p, expr_compare(p, operation, left, right, span));
    Expr *expr = expr_new(p, EXPR_BINARY, type, span, 2, (Expr *[]){left, right});
    expr->operation = operation;
    expr->double_state = is_double ? DOUBLE_ROUNDED : NOT_DOUBLE;
    return expr;
}

static const Type *choice_type(const Expr *then, const Expr *otherwise) {
    const Type *a = then->type, *b = otherwise->type;
    if (a->kind != C_POINTER && b->kind != C_POINTER) return type_common(a, b);
    if (a->kind != C_POINTER || (b->kind == C_POINTER && expr_is_null(then))) return b;
    if (b->kind != C_POINTER || expr_is_null(otherwise)) return a;
    return b->base->kind == C_VOID || b->base->is_volatile ? b : a;
}

/* A long would be rounded twice, on its way through double. */
static DoubleState choice_double_state(Parser *p, const Expr *then, const Expr *otherwise) {
    if (!then->double_state && !otherwise->double_state) return NOT_DOUBLE;
    if (double_is_exact(then) && double_is_exact(otherwise)) return DOUBLE_EXACT;
    if (then->type->size == 8 || otherwise->type->size == 8)
        refuse_double(p, then->double_state ? then : otherwise);
    return DOUBLE_ROUNDED;
}

Expr *expr_conditional(Parser *p, Expr *condition, Expr *then, Expr *otherwise, Span span) {
    const Type *type = &type_void;
    DoubleState state = NOT_DOUBLE;
    if (then->type->kind != C_VOID && otherwise->type->kind != C_VOID) {
        then = expr_value(p, then);
        otherwise = expr_value(p, otherwise);
        type = type_unqualified(p->arena, choice_type(then, otherwise));
        if (type->kind == C_FLOAT) state = choice_double_state(p, then, otherwise);
        then = expr_convert(p, then, type);
        otherwise = expr_convert(p, otherwise, type);
    }
    Expr *choice = expr_new(p, EXPR_CONDITIONAL, type, span, 3,
                            (Expr *[]){expr_condition(p, condition), then, otherwise});
    choice->double_state = state;
    return choice;
}

Expr *expr_dereference(Parser *p, Expr *pointer, Span span) {
    pointer = expr_value(p, pointer);
    if (pointer->type->kind != C_POINTER)
        front_error(p->front, span, "this is %s, not a pointer or an array",
                    type_with_article(p->arena, pointer->type));
    if (pointer->type->base->kind == C_VOID)
        front_error(p->front, span, "a pointer to void points to no value");
    return expr_wrap(p, EXPR_DEREFERENCE, pointer->type->base, span, pointer);
}

static void check_assignable(Parser *p, const Expr *target, Span span) {
    const Type *type = target->type;
    if (type->kind == C_ARRAY)
        front_error(p->front, span, "an array cannot be assigned to; only its elements can");
    if (!is_lvalue(target)) front_error(p->front, span, "the left side cannot be assigned to");
    if (type->is_const || type->space == IN_CONSTANT)
        front_error(p->front, span, "the left side is read-only");
}

static Expr *store_to(Parser *p, ExprKind kind, Expr *target, Expr *value, Span span) {
    const Type *type = target->type;
    if (target->kind == EXPR_VARIABLE && p->function)
        VEC_PUSH(p->arena, &p->function->assigned, target->variable);
    return expr_new(p, kind, type_unqualified(p->arena, type), span, 2,
                    (Expr *[]){target, expr_convert(p, value, type)});
}

Expr *expr_assign(Parser *p, Expr *target, Expr *value, Span span) {
    check_assignable(p, target, span);
    return store_to(p, EXPR_ASSIGN, target, value, span);
}

Expr *expr_update(Parser *p, Operator operation, Expr *target, Expr *value, Span span) {
    check_assignable(p, target, span);
    Expr *old = expr_new(p, EXPR_OLD_VALUE, type_unqualified(p->arena, target->type), target->span,
                         0, NULL);
    if (expr_value(p, value)->type->kind == C_POINTER) reject_operand(p, value, span);
    return store_to(p, EXPR_UPDATE, target, expr_binary(p, operation, old, value, span), span);
}
