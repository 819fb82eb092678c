/* What the parts of the parser share. It builds the typed tree in one pass. */
#pragma once

#include "lowering/front/token.h"

/* What a name means. Exactly one of the first four is set. */
typedef struct Binding Binding;
struct Binding {
    Variable *variable;
    Function *function;
    const Type *type;
    Expr *constant; /* an enumerator, or beside `variable`, a const variable's value */
    const char *name;
    unsigned scope;
    Binding *shadowed, *older;
};

typedef struct {
    Front *front;
    Arena *arena;
    Unit *unit;
    const Token *token;
    Map names;
    Binding *newest;
    unsigned scope, nesting;
    Function *function; /* being parsed */
    Stmt *loop;         /* the innermost */
    bool may_break, is_in_directive;
    bool is_library; /* the tokens are library.cl's */
    Map *library;    /* its functions by name, once they are needed */
} Parser;

/* parse.c */
static inline bool at(const Parser *p, const char *text) {
    return token_is(p->token, text);
}
bool accept_token(Parser *p, const char *text);
/* Returns the token's place. */
Span expect(Parser *p, const char *text);
noreturn void parse_expected(Parser *p, const char *what);
/* Skips from an opening parenthesis to just after its partner. */
void skip_parentheses(Parser *p);
void enter_nesting(Parser *p);
Binding *scope_find(const Parser *p, const char *name);
Binding *scope_declare(Parser *p, const char *name, Span span);
static inline void scope_open(Parser *p) {
    p->scope++;
}
void scope_close(Parser *p);
/* NULL if library.cl has no such function. */
Function *parse_library_function(Parser *p, const char *name);

/* type.c */
typedef struct {
    const Type *type;
    const Token *name; /* NULL if there is none */
    Span span;
    bool is_typedef, is_kernel, is_static;
    uint32_t required_group[3], alignment;
} Declared;

bool starts_type(const Parser *p, const Token *token);
Declared parse_specifiers(Parser *p);
Declared parse_declarator(Parser *p, Declared declared);
void parse_attributes(Parser *p, Declared *declared);
const Type *parse_type_name(Parser *p);
/* Refuses the name of a type or a keyword that is outside our subset. */
void refuse_if_unsupported(Parser *p, const Token *token);

/* declaration.c. Returns the statements that give variables their first values. */
Stmt *parse_declaration(Parser *p);
/* A string in an expression: an array in constant memory that has no name. */
Expr *parse_string_object(Parser *p);

/* statement.c */
Stmt *new_statement(Parser *p, StmtKind kind, Span span);
/* The braces' contents, in the scope that is open. */
Stmt *parse_block(Parser *p);

/* expression.c */
Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
/* An integer constant expression, extended to 64 bits. */
uint64_t parse_constant(Parser *p, const Type *type);

/* literal.c */
Expr *parse_literal(Parser *p, const Token *token);
/* The bytes of the strings that stand together here, without the closing zero. */
Text parse_strings(Parser *p);

/* typing.c: C's rules for each operator. */
Expr *expr_new(Parser *p, ExprKind kind, const Type *type, Span span, size_t count,
               Expr *const *operands);
Expr *expr_constant(Parser *p, const Type *type, uint64_t bits, Span span);
Expr *expr_variable(Parser *p, Variable *variable, Span span);
/* Arrays become pointers, and void is refused. */
Expr *expr_value(Parser *p, Expr *expr);
Expr *expr_cast(Parser *p, Expr *expr, const Type *type, Span span);
/* As by assignment. */
Expr *expr_convert(Parser *p, Expr *expr, const Type *type);
Expr *expr_condition(Parser *p, Expr *expr);
Expr *expr_promote(Parser *p, Expr *expr);
Expr *expr_unary(Parser *p, Operator operation, Expr *operand, Span span);
Expr *expr_binary(Parser *p, Operator operation, Expr *left, Expr *right, Span span);
Expr *expr_conditional(Parser *p, Expr *condition, Expr *then, Expr *otherwise, Span span);
Expr *expr_dereference(Parser *p, Expr *pointer, Span span);
Expr *expr_address(Parser *p, Expr *lvalue, Span span);
Expr *expr_assign(Parser *p, Expr *target, Expr *value, Span span);
Expr *expr_update(Parser *p, Operator operation, Expr *target, Expr *value, Span span);
const Type *type_common(const Type *a, const Type *b);
/* Where the function's list of assigned variables has got to. */
uint32_t assigned_so_far(const Parser *p);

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

/* constant.c. False if the expression is not constant, or has no defined value. */
bool constant_value(const Expr *expr, uint64_t *bits);

/* measure.c: refuses recursion, missing functions, and what would inline past the limits. */
void measure_functions(Front *front, Unit *unit);
