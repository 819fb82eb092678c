/* Tokens, and the state that the whole front end shares. */
#pragma once

#include "base/containers/map.h"
#include "lowering/front/tree.h"

#include <setjmp.h>
#include <stdnoreturn.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_OTHER
} TokenKind;

typedef struct {
    const char *text;
    Span span;
    uint8_t kind; /* TokenKind */
    bool starts_line, follows_space;
    bool never_expands; /* it named a macro inside that macro's own expansion */
} Token;

typedef VEC(Token) Tokens;

/* The first error ends the parse: front_error jumps to `on_error`. */
typedef struct {
    Arena *arena;   /* for the tree */
    Arena *scratch; /* for tokens and tables */
    Diag *diag;
    jmp_buf on_error;
    bool has_single_constants; /* -cl-single-precision-constant */
} Front;

/* error.c */
noreturn void front_error(Front *front, Span span, const char *format, ...) PRINTF_LIKE(3);
/* `help` may be NULL. */
noreturn void front_error_with_help(Front *front, Span span, const char *help, const char *format,
                                    ...) PRINTF_LIKE(4);
/* For what is OpenCL C, but outside our subset. `what` is a plural or a quoted name. */
noreturn void front_refuse(Front *front, Span span, const char *what);
/* Once the diagnostic has been filled in. */
noreturn void front_stop(Front *front);

static inline bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && string_equal(token->text, text);
}

/* lex.c. The list ends with a TOKEN_END. */
Tokens lex(Front *front, const Source *source);
/* preprocess.c */
Tokens preprocess(Front *front, const Source *source, const Strings *options);
/* predefined.c: offers the names of OpenCL's own macros. */
void predefined_suggest(Arena *arena, Suggestion *suggestion);
/* parse.c: the value of an #if line's tokens. */
bool parse_directive_condition(Front *front, const Token *tokens);
