/* Keywords, and the specifiers that start a declaration. */
#include "lowering/front/typing/typing.h"

static const char qualifier_words[] =
    "const volatile restrict __restrict __restrict__ global __global local __local constant "
    "__constant private __private __const __const__ __volatile __volatile__";
static const char storage_words[] =
    "typedef static extern inline __inline __inline__ kernel __kernel __attribute__ enum";
static const char integer_words[] = "signed __signed__ unsigned char short int long";
static const char statement_words[] =
    "if else for while do switch case default break continue return sizeof true false";
static const char other_type_words[] = "float void bool _Bool";

static const struct {
    const char *name;
    unsigned size;
    bool is_signed;
} integer_typedefs[] = {
    {"uchar", 1, false},    {"ushort", 2, false},  {"uint", 4, false},
    {"ulong", 8, false},    {"size_t", 8, false},  {"uintptr_t", 8, false},
    {"ptrdiff_t", 8, true}, {"intptr_t", 8, true}, {"cl_mem_fence_flags", 4, false},
};

static const char *const keyword_lists[] = {statement_words, integer_words, other_type_words,
                                            qualifier_words, storage_words};

bool is_keyword(const char *name) {
    for (size_t i = 0; i < COUNT_OF(keyword_lists); i++)
        if (string_in_list(name, keyword_lists[i])) return true;
    return false;
}

void keywords_suggest(Parser *p, Suggestion *suggestion) {
    Strings words = {0};
    for (size_t i = 0; i < COUNT_OF(keyword_lists); i++)
        string_split_words(p->front->scratch, keyword_lists[i], &words);
    VEC_FOR(word, &words) suggestion_offer(suggestion, *word);
    for (size_t i = 0; i < COUNT_OF(integer_typedefs); i++)
        suggestion_offer(suggestion, integer_typedefs[i].name);
}

static const Type *builtin_type(const char *name) {
    for (size_t i = 0; i < COUNT_OF(integer_typedefs); i++)
        if (name[0] == integer_typedefs[i].name[0] && string_equal(name, integer_typedefs[i].name))
            return type_integer(integer_typedefs[i].size, integer_typedefs[i].is_signed);
    if (!string_in_list(name, other_type_words)) return NULL;
    return string_equal(name, "float")  ? &type_float
           : string_equal(name, "void") ? &type_void
                                        : &type_bool;
}

bool starts_type(const Parser *p, const Token *token) {
    if (token->kind != TOKEN_NAME) return false;
    const Binding *binding = scope_find(p, token->text);
    if (binding) return binding->type != NULL;
    return builtin_type(token->text) || string_in_list(token->text, integer_words) ||
           string_in_list(token->text, qualifier_words) ||
           string_in_list(token->text, storage_words);
}

void check_name(Parser *p) {
    if (string_in_list(p->token->text, "global local constant private kernel half") &&
        string_in_list(p->token[1].text, "= , ; ) ["))
        front_error(p->front, p->token->span, "'%s' is a keyword of OpenCL C, and cannot be a name",
                    p->token->text);
}

bool accept_qualifier(Parser *p, Type *qualifiers) {
    if (p->token->kind != TOKEN_NAME || !string_in_list(p->token->text, qualifier_words))
        return false;
    const char *word = p->token->text + strspn(p->token->text, "_");
    qualifiers->is_const |= string_in_list(word, "const const__");
    qualifiers->is_volatile |= string_starts_with(word, "volatile");
    qualifiers->is_restrict |= string_starts_with(word, "restrict");
    for (AddressSpace space = IN_PRIVATE; space <= IN_LOCAL; space++) {
        if (!string_equal(word, address_space_name(space))) continue;
        if (qualifiers->space != IN_PRIVATE && qualifiers->space != space)
            front_error(p->front, p->token->span, "this is a second address space");
        qualifiers->space = space;
    }
    p->token++;
    return true;
}

/* enum = "enum" name? ("{" name ("=" constant)? ("," ...)* ","? "}")?
 * As in clang, the type is unsigned unless an enumerator is negative. */
static const Type *parse_enum(Parser *p) {
    const Token *tag = p->token->kind == TOKEN_NAME ? p->token++ : NULL;
    const char *key = tag ? arena_printf(p->front->scratch, "enum %s", tag->text) : NULL;
    if (tag && !at(p, "{")) {
        if (!scope_find(p, key)) front_error(p->front, tag->span, "'%s' is not declared", key);
        return scope_find(p, key)->type;
    }
    expect(p, "{");
    const Type *type = &type_uint;
    int64_t value = 0;
    do {
        if (at(p, "}")) break;
        if (p->token->kind != TOKEN_NAME) parse_expected(p, "an enumerator");
        const Token *name = p->token++;
        if (accept_token(p, "=")) value = (int64_t)parse_constant(p, &type_long);
        if (value != (int32_t)value)
            front_refuse(p->front, name->span, "enumerators that do not fit in an int");
        if (value < 0) type = &type_int;
        scope_declare(p, name->text, name->span)->constant =
            expr_constant(p, &type_int, (uint64_t)value++, name->span);
    } while (accept_token(p, ","));
    expect(p, "}");
    if (tag) scope_declare(p, key, tag->span)->type = type;
    return type;
}

typedef struct {
    unsigned size, words;
    bool is_unsigned;
} IntegerWords;

static void add_integer_word(Parser *p, IntegerWords *integer) {
    unsigned size = at(p, "char") ? 1 : at(p, "short") ? 2 : at(p, "long") ? 8 : 0;
    if (size == 8 && integer->size == 8)
        front_refuse(p->front, p->token->span, "the type long long");
    if (size && integer->size) front_error(p->front, p->token->span, "this is a second type");
    integer->size += size;
    integer->is_unsigned |= at(p, "unsigned");
    integer->words++;
    p->token++;
}

/* OpenCL's uint and the like are typedefs too, and programs do declare them again. */
static bool is_typedef_name(const Parser *p, const Token *token) {
    const Type *builtin = builtin_type(token->text);
    return scope_find(p, token->text) || (builtin && builtin->kind == C_INTEGER);
}

Declared parse_specifiers(Parser *p) {
    Declared declared = {.span = p->token->span};
    Type qualifiers = {0};
    IntegerWords integer = {0};
    for (;;) {
        parse_attributes(p, &declared);
        const Token *token = p->token;
        bool has_type = declared.type || integer.words;
        if (has_type) check_name(p);
        if (accept_qualifier(p, &qualifiers)) continue;
        if (!starts_type(p, token) || (has_type && is_typedef_name(p, token))) break;
        if (string_in_list(token->text, integer_words) && !declared.type) {
            add_integer_word(p, &integer);
            continue;
        }
        p->token++;
        declared.is_typedef |= token_is(token, "typedef");
        declared.is_static |= token_is(token, "static") || token_is(token, "extern");
        declared.is_kernel |= token_is(token, "kernel") || token_is(token, "__kernel");
        if (string_in_list(token->text, storage_words) && !token_is(token, "enum")) continue;
        if (has_type) front_error(p->front, token->span, "this is a second type");
        declared.type = token_is(token, "enum")     ? parse_enum(p)
                        : builtin_type(token->text) ? builtin_type(token->text)
                                                    : scope_find(p, token->text)->type;
    }
    if (integer.words)
        declared.type = type_integer(integer.size ? integer.size : 4, !integer.is_unsigned);
    if (!declared.type && p->token->kind == TOKEN_NAME) report_unknown_type(p, p->token);
    if (!declared.type) parse_expected(p, "a type");
    declared.type = type_qualified(p->arena, declared.type, &qualifiers);
    return declared;
}
