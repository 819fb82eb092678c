/* New nodes, and the counts that the limits are checked against. */
#include "lowering/front/typing/typing.h"

uint32_t assigned_so_far(const Parser *p) {
    return p->function ? (uint32_t)p->function->assigned.count : 0;
}

Expr *expr_new(Parser *p, ExprKind kind, const Type *type, Span span, size_t count,
               Expr *const *operands) {
    Expr *expr = NEW(p->arena, Expr);
    *expr = (Expr){.kind = kind, .type = type, .span = span, .operand_count = (uint16_t)count};
    if (count) expr->operands = arena_copy(p->arena, operands, count * sizeof(Expr *));
    for (size_t i = 0; i < count; i++) expr->depth = MAX(expr->depth, operands[i]->depth + 1);
    if (expr->depth > MAX_TREE_DEPTH)
        front_error(p->front, span, "this expression is deeper than the limit of %d",
                    MAX_TREE_DEPTH);
    if (p->function) {
        p->function->size++;
        p->function->depth = MAX(p->function->depth, p->nesting + expr->depth);
    }
    return expr;
}

Expr *expr_constant(Parser *p, const Type *type, uint64_t bits, Span span) {
    Expr *expr = expr_new(p, EXPR_CONSTANT, type, span, 0, NULL);
    expr->bits = bits;
    return expr;
}

Expr *expr_variable(Parser *p, Variable *variable, Span span) {
    Expr *expr = expr_new(p, EXPR_VARIABLE, variable->type, span, 0, NULL);
    expr->variable = variable;
    variable->mentions++;
    return expr;
}

Expr *expr_compare(Parser *p, Operator operation, Expr *left, Expr *right, Span span) {
    Expr *comparison = expr_new(p, EXPR_BINARY, &type_bool, span, 2, (Expr *[]){left, right});
    comparison->operation = operation;
    return comparison;
}
