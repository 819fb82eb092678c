/* Numbers and characters, with the types of C99 6.4.4. */
#include "base/bits.h"
#include "lowering/front/parser.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static Expr *parse_character(Parser *p, const Token *token) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *at = token->text + 1;
    char *end = (char *)at + 1;
    unsigned long code = (unsigned char)*at;
    if (*at == '\\') {
        const char *letter = strchr(letters, at[1]);
        end++;
        if (at[1] == 'x') code = strtoul(at + 2, &end, 16);
        else if (isdigit((unsigned char)at[1])) code = strtoul(at + 1, &end, 8);
        else code = (unsigned char)*(letter ? &meanings[letter - letters] : at + 1);
    }
    if (code > UINT8_MAX || *at == '\'' || !string_equal(end, "'"))
        front_error(p->front, token->span, "a character constant must be one byte");
    return expr_constant(p, &type_int, (uint64_t)sign_extend(code, 8), token->span);
}

static Expr *parse_float(Parser *p, const Token *token) {
    char *suffix;
    double exact = strtod(token->text, &suffix);
    if (string_in_list(suffix, "h H l L"))
        front_refuse(p->front, token->span, "half and long double constants");
    if (*suffix && !string_in_list(suffix, "f F"))
        front_error(p->front, token->span, "'%s' is not a number", token->text);
    bool is_double = !*suffix && !p->front->has_single_constants;
    float value = is_double ? (float)exact : strtof(token->text, NULL);
    Expr *literal = expr_constant(p, &type_float, float_bits(value), token->span);
    if (is_double) literal->double_state = value == exact ? DOUBLE_EXACT : DOUBLE_ROUNDED;
    return literal;
}

static Expr *parse_integer(Parser *p, const Token *token) {
    const char *text = token->text;
    bool is_binary = text[0] == '0' && tolower((unsigned char)text[1]) == 'b';
    char *suffix;
    errno = 0;
    uint64_t value = strtoull(is_binary ? text + 2 : text, &suffix, is_binary ? 2 : 0);
    bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lL") || p->is_in_directive;
    if (errno) front_error(p->front, token->span, "this number does not fit in 64 bits");
    if (strlen(suffix) > 3 || strspn(suffix, "uUlL") != strlen(suffix))
        front_error(p->front, token->span, "'%s' is not a number", text);
    bool may_be_unsigned = is_unsigned || text[0] == '0';
    const Type *type = !is_long && value <= (may_be_unsigned ? UINT32_MAX : INT32_MAX)
                           ? type_integer(4, !is_unsigned && value <= INT32_MAX)
                           : type_integer(8, !is_unsigned && value <= INT64_MAX);
    return expr_constant(p, type, value, token->span);
}

Expr *parse_literal(Parser *p, const Token *token) {
    if (token->kind == TOKEN_CHARACTER) return parse_character(p, token);
    bool is_hex = token->text[0] == '0' && tolower((unsigned char)token->text[1]) == 'x';
    return strpbrk(token->text, is_hex ? ".pP" : ".eE") ? parse_float(p, token)
                                                        : parse_integer(p, token);
}
