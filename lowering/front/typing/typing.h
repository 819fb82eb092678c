/* Making the nodes of the tree by C's rules for types. The grammar, in parse/, calls these. */
#pragma once

#include "lowering/front/parser.h"

/* node.c */
Expr *expr_new(Parser *p, ExprKind kind, const Type *type, Span span, size_t count,
               Expr *const *operands);
static inline Expr *expr_wrap(Parser *p, ExprKind kind, const Type *type, Span span,
                              Expr *operand) {
    return expr_new(p, kind, type, span, 1, &operand);
}
Expr *expr_constant(Parser *p, const Type *type, uint64_t bits, Span span);
Expr *expr_variable(Parser *p, Variable *variable, Span span);
/* A bool, from operands that have one type already. */
Expr *expr_compare(Parser *p, Operator operation, Expr *left, Expr *right, Span span);
/* Where the function's list of assigned variables has got to. */
uint32_t assigned_so_far(const Parser *p);

/* conversions.c */
/* Arrays become pointers, and void is refused. */
Expr *expr_value(Parser *p, Expr *expr);
Expr *expr_cast(Parser *p, Expr *expr, const Type *type, Span span);
/* As by assignment. */
Expr *expr_convert(Parser *p, Expr *expr, const Type *type);
Expr *expr_condition(Parser *p, Expr *expr);
Expr *expr_promote(Parser *p, Expr *expr);
bool expr_is_null(const Expr *expr);
const Type *type_common(const Type *a, const Type *b);

/* operators.c */
noreturn void reject_operand(Parser *p, const Expr *operand, Span span);
Expr *expr_unary(Parser *p, Operator operation, Expr *operand, Span span);
Expr *expr_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span);
Expr *expr_conditional(Parser *p, Expr *condition, Expr *then, Expr *otherwise, Span span);
Expr *expr_dereference(Parser *p, Expr *pointer, Span span);
Expr *expr_address(Parser *p, Expr *lvalue, Span span);
Expr *expr_assign(Parser *p, Expr *target, Expr *value, Span span);
Expr *expr_update(Parser *p, Operator operation, Expr *target, Expr *value, Span span);

/* doubles.c */
noreturn void refuse_double(Parser *p, const Expr *expr);
Expr *double_constant(Parser *p, double value, Span span);
/* False unless it is a constant number. */
bool double_value(const Expr *expr, double *value);
/* Whether a float holds the value exactly, as a double would. */
bool double_is_exact(const Expr *expr);
/* To an integer or a bool. */
Expr *double_cast(Parser *p, const Expr *expr, const Type *type, Span span);
/* An operation with a double on one side. NULL if it is just the operation on floats. */
Expr *double_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span);

/* call.c */
typedef VEC(Expr *) Exprs;
Expr *expr_call(Parser *p, const Token *name, Exprs arguments);
/* Offers the name of every built-in function. */
void builtins_suggest(Parser *p, Suggestion *suggestion);

/* constant.c. False if the expression is not constant, or has no defined value. */
bool constant_value(const Expr *expr, uint64_t *bits);
