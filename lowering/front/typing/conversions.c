/* Casts, and the conversions that C makes unasked: C99 6.3, as OpenCL C amends it. */
#include "lowering/front/typing/typing.h"

/* Notes a load through a pointer variable, so that a kernel's inputs can be told apart. */
static void note_load(const Expr *lvalue) {
    const Expr *pointer = lvalue->operands[0];
    while (pointer->kind == EXPR_INDEX) pointer = pointer->operands[0];
    if (pointer->kind == EXPR_VARIABLE) pointer->variable->loads++;
}

Expr *expr_value(Parser *p, Expr *expr) {
    if (expr->type->kind == C_VOID) front_error(p->front, expr->span, "this has no value");
    if (expr->type->kind == C_ARRAY) {
        Expr *address = expr_address(p, expr, expr->span);
        address->type = type_pointer_to(p->arena, expr->type->base);
        return address;
    }
    if (expr->kind == EXPR_DEREFERENCE && !expr->is_counted) {
        expr->is_counted = true;
        note_load(expr);
    }
    return expr;
}

bool expr_is_null(const Expr *expr) {
    uint64_t bits;
    if (expr->type->kind == C_POINTER)
        return expr->kind == EXPR_CONSTANT && expr->bits == type_null(expr->type) &&
               expr->type->base->kind == C_VOID;
    return type_is_integer(expr->type) && constant_value(expr, &bits) && bits == 0;
}

Expr *expr_condition(Parser *p, Expr *expr) {
    expr = expr_value(p, expr);
    if (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == C_BOOL)
        expr = expr->operands[0];
    if (expr->type->kind == C_BOOL) return expr;
    if (expr->double_state == DOUBLE_ROUNDED) return double_cast(p, expr, &type_bool, expr->span);
    uint64_t zero = expr->type->kind == C_POINTER ? type_null(expr->type) : 0;
    return expr_compare(p, OPERATOR_NOT_EQUAL, expr, expr_constant(p, expr->type, zero, expr->span),
                        expr->span);
}

static void check_pointer_spaces(Parser *p, const Type *from, const Type *to, Span span) {
    if (from->base->space == to->base->space) return;
    const char *help =
        arena_printf(p->arena, "declare the variable or parameter that takes it as '%s'",
                     type_name(p->arena, from));
    front_error_with_help(p->front, span, to->base->space == IN_PRIVATE ? help : NULL,
                          "a pointer into %s memory cannot become one into %s memory",
                          address_space_name(from->base->space),
                          address_space_name(to->base->space));
}

Expr *expr_cast(Parser *p, Expr *expr, const Type *type, Span span) {
    type = type_unqualified(p->arena, type);
    if (type->kind == C_VOID) return expr_wrap(p, EXPR_CAST, type, span, expr);
    expr = expr_value(p, expr);
    const Type *from = expr->type;
    bool mixes_float_and_pointer = (type->kind == C_FLOAT && from->kind == C_POINTER) ||
                                   (type->kind == C_POINTER && from->kind == C_FLOAT);
    if (type->kind == C_ARRAY || mixes_float_and_pointer)
        front_error(p->front, span, "%s cannot become %s", type_with_article(p->arena, from),
                    type_with_article(p->arena, type));
    if (expr->double_state == DOUBLE_ROUNDED && type->kind != C_FLOAT)
        return double_cast(p, expr, type, span);
    if (type->kind == C_POINTER && expr_is_null(expr))
        return expr_constant(p, type, type_null(type), span);
    if (type->kind == C_POINTER && from->kind == C_POINTER)
        check_pointer_spaces(p, from, type, span);
    return expr_wrap(p, EXPR_CAST, type, span,
                     type->kind == C_BOOL ? expr_condition(p, expr) : expr);
}

Expr *expr_convert(Parser *p, Expr *expr, const Type *type) {
    expr = expr_value(p, expr);
    if (type_same(expr->type, type) && !expr->double_state) return expr;
    bool from_pointer = expr->type->kind == C_POINTER;
    if (type->kind == C_POINTER ? !from_pointer && !expr_is_null(expr)
                                : from_pointer && type->kind != C_BOOL)
        front_error(p->front, expr->span, "%s is given where %s is needed",
                    type_with_article(p->arena, expr->type), type_with_article(p->arena, type));
    return expr_cast(p, expr, type, expr->span);
}

Expr *expr_promote(Parser *p, Expr *expr) {
    expr = expr_value(p, expr);
    if (!type_is_arithmetic(expr->type)) reject_operand(p, expr, expr->span);
    const Type *least = p->is_in_directive ? &type_long : &type_int;
    return type_is_integer(expr->type) && expr->type->size < least->size
               ? expr_convert(p, expr, least)
               : expr;
}

const Type *type_common(const Type *a, const Type *b) {
    if (a->kind == C_FLOAT || b->kind == C_FLOAT) return &type_float;
    unsigned size = MAX(MAX(a->size, b->size), 4);
    return type_integer(size, (a->is_signed || a->size < size) && (b->is_signed || b->size < size));
}
