/* The parser, which builds the typed tree in one pass. The files named here are in parse/. */
#pragma once

#include "lowering/front/token.h"

/* What a name means. One of the first four is set, or two for a const variable. */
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

typedef struct Parser Parser;
struct Parser {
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
    Parser *library; /* NULL until it is needed */
};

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
/* What has parsed library.cl, and holds its names. NULL within library.cl or a directive. */
const Parser *parse_library(Parser *p);

/* specifiers.c, declarator.c and attribute.c */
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
/* Gathers a qualifier, if one is next, in the fields of `qualifiers`. */
bool accept_qualifier(Parser *p, Type *qualifiers);
bool is_keyword(const char *name);
/* Offers the keywords and the names of the built-in types. */
void keywords_suggest(Parser *p, Suggestion *suggestion);
/* Stops at a word of OpenCL's own, such as `local`, that stands where a name should. */
void check_name(Parser *p);

/* unknown.c */
/* Refuses the name of a type or a keyword that is outside our subset. */
void refuse_if_unsupported(Parser *p, const Token *token);
/* For a name that nothing declares, where a value, a function or a type should be. */
noreturn void report_unknown_value(Parser *p, const Token *name);
noreturn void report_unknown_function(Parser *p, const Token *name);
noreturn void report_unknown_type(Parser *p, const Token *name);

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
uint64_t parse_constant_or_help(Parser *p, const Type *type, const char *help);
static inline uint64_t parse_constant(Parser *p, const Type *type) {
    return parse_constant_or_help(p, type, NULL);
}

/* literal.c */
Expr *parse_literal(Parser *p, const Token *token);
/* The bytes of the strings that stand together here, without the closing zero. */
Text parse_strings(Parser *p);

/* measure.c: refuses recursion, missing functions, and what would inline past the limits. */
void measure_functions(Front *front, Unit *unit);
