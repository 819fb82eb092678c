/* Declaration specifiers, declarators and attributes. */
#include "lowering/front/parse/parser.h"

enum { MAX_OBJECT_BYTES = 64 << 20, MAX_ALIGNMENT = 256 };

static const char qualifier_words[] =
    "const volatile restrict __restrict __restrict__ global __global local __local constant "
    "__constant private __private __const __const__ __volatile __volatile__";
static const char storage_words[] =
    "typedef static extern inline __inline __inline__ kernel __kernel __attribute__ enum";
static const char integer_words[] = "signed __signed__ unsigned char short int long";
static const char reserved_words[] =
    "if else for while do switch case default break continue return sizeof true false";

static const Type *builtin_type(const char *name) {
    static const struct {
        const char *name;
        unsigned size;
        bool is_signed;
    } integers[] = {
        {"uchar", 1, false},    {"ushort", 2, false},  {"uint", 4, false},
        {"ulong", 8, false},    {"size_t", 8, false},  {"uintptr_t", 8, false},
        {"ptrdiff_t", 8, true}, {"intptr_t", 8, true}, {"cl_mem_fence_flags", 4, false},
    };
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        if (name[0] == integers[i].name[0] && string_equal(name, integers[i].name))
            return type_integer(integers[i].size, integers[i].is_signed);
    return string_equal(name, "float")          ? &type_float
           : string_equal(name, "void")         ? &type_void
           : string_in_list(name, "bool _Bool") ? &type_bool
                                                : NULL;
}

static bool is_vector_name(const char *name) {
    char scalar[8] = "";
    size_t letters = strcspn(name, "0123456789");
    Element element;
    if (letters >= sizeof scalar || !string_in_list(name + letters, "2 3 4 8 16")) return false;
    return element_find(memcpy(scalar, name, letters), &element);
}

/* What to call it when we refuse it; NULL if the name is nothing of the kind. */
static const char *unsupported_feature(const char *name) {
    static const char *const features[][2] = {
        {"struct", "structs"},
        {"union", "unions"},
        {"double", "the type double"},
        {"half", "the type half"},
        {"goto", "goto"},
        {"image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t sampler_t "
         "read_only write_only read_write __read_only __write_only __read_write",
         "images"},
        {"event_t", "asynchronous copies"},
        {"generic __generic", "the generic address space"},
        {"pipe queue_t", "pipes and queues"},
        {"asm __asm __asm__", "inline assembly"},
        {"typeof __typeof __typeof__", "typeof"},
        {"vec_step", "vectors"},
        {"_Static_assert _Generic _Alignas _Alignof __alignof__ _Noreturn", "C11's keywords"},
        {"_Complex", "complex numbers"},
        {"__int128 __int128_t __uint128_t", "128-bit integers"},
        {"__FILE__ __func__ __COUNTER__", "the predefined name"},
        {"_Atomic atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_flag",
         "C11 atomics"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (string_in_list(name, features[i][0])) return features[i][1];
    return is_vector_name(name) ? "vectors" : NULL;
}

void refuse_if_unsupported(Parser *p, const Token *token) {
    const char *feature = token->kind == TOKEN_NAME && !scope_find(p, token->text)
                              ? unsupported_feature(token->text)
                              : NULL;
    if (feature)
        front_refuse(p->front, token->span,
                     strstr(feature, token->text)
                         ? feature
                         : arena_printf(p->arena, "%s ('%s')", feature, token->text));
}

bool starts_type(const Parser *p, const Token *token) {
    if (token->kind != TOKEN_NAME) return false;
    const Binding *binding = scope_find(p, token->text);
    if (binding) return binding->type != NULL;
    return builtin_type(token->text) || string_in_list(token->text, integer_words) ||
           string_in_list(token->text, qualifier_words) ||
           string_in_list(token->text, storage_words);
}

static void parse_attribute(Parser *p, Declared *declared) {
    static const char harmless[] =
        "work_group_size_hint vec_type_hint noinline always_inline inline unused used const pure "
        "nothrow convergent nodebug noduplicate deprecated warn_unused_result hot cold flatten "
        "may_alias nonnull annotate align_value "
        "opencl_unroll_hint amdgpu_waves_per_eu amdgpu_flat_work_group_size amdgpu_num_vgpr "
        "amdgpu_num_sgpr fallthrough optnone "
        "overloadable visibility intel_reqd_sub_group_size nosvm";
    const Token *token = p->token;
    if (token->kind != TOKEN_NAME) parse_expected(p, "an attribute");
    p->token++;
    bool is_wrapped = strlen(token->text) > 4 && string_starts_with(token->text, "__") &&
                      string_ends_with(token->text, "__");
    const char *name =
        is_wrapped ? arena_strndup(p->front->scratch, token->text + 2, strlen(token->text) - 4)
                   : token->text;
    if (string_equal(name, "reqd_work_group_size")) {
        for (unsigned axis = 0; axis < 3; axis++) {
            expect(p, axis ? "," : "(");
            uint64_t size = parse_constant(p, &type_ulong);
            if (size < 1 || size > MAX_GROUP_SIZE)
                front_error(p->front, p->token[-1].span, "a work-group's size must be from 1 to %d",
                            MAX_GROUP_SIZE);
            declared->required_group[axis] = (uint32_t)size;
        }
        expect(p, ")");
    } else if (string_equal(name, "aligned")) {
        uint64_t alignment = at(p, "(") ? parse_constant(p, &type_ulong) : 16;
        if (alignment > MAX_ALIGNMENT || alignment & (alignment - 1))
            front_error(p->front, token->span, "an alignment must be a power of two up to %d",
                        MAX_ALIGNMENT);
        declared->alignment = (uint32_t)alignment;
    } else if (!string_in_list(name, harmless))
        front_refuse(p->front, token->span, arena_printf(p->arena, "the attribute '%s'", name));
    else if (at(p, "(")) skip_parentheses(p);
}

/* attributes = ("__attribute__" "((" attribute ("," attribute)* "))")* */
void parse_attributes(Parser *p, Declared *declared) {
    while (accept_token(p, "__attribute__")) {
        expect(p, "(");
        expect(p, "(");
        if (!at(p, ")")) do
                parse_attribute(p, declared);
            while (accept_token(p, ","));
        expect(p, ")");
        expect(p, ")");
    }
}

/* Gathers a qualifier in the fields of `qualifiers`. */
static bool accept_qualifier(Parser *p, Type *qualifiers) {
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

static const Type *qualify(Parser *p, const Type *type, const Type *qualifiers) {
    if (type->kind == C_ARRAY)
        return type_array_of(p->arena, qualify(p, type->base, qualifiers),
                             type->size / type->base->size);
    Type qualified = *type;
    qualified.is_const |= qualifiers->is_const;
    qualified.is_volatile |= qualifiers->is_volatile;
    qualified.is_restrict |= qualifiers->is_restrict;
    if (qualifiers->space != IN_PRIVATE) qualified.space = qualifiers->space;
    return arena_copy(p->arena, &qualified, sizeof qualified);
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
    if (!declared.type) parse_expected(p, "a type");
    declared.type = qualify(p, declared.type, &qualifiers);
    return declared;
}

/* dimensions = ("[" constant? "]")* */
static const Type *parse_dimensions(Parser *p, const Type *type) {
    if (!accept_token(p, "[")) return type;
    enter_nesting(p);
    /* What a parameter may say here is only a promise. */
    while (string_in_list(p->token->text, "static const restrict __restrict")) p->token++;
    Span span = p->token->span;
    bool has_length = !at(p, "]");
    int64_t length = has_length ? (int64_t)parse_constant(p, &type_long) : 0;
    expect(p, "]");
    type = parse_dimensions(p, type);
    p->nesting--;
    if (has_length && length < 1) front_error(p->front, span, "an array's length must be positive");
    if (!type->size || type->kind == C_VOID)
        front_error(p->front, span, "the size of this array's elements is not known");
    if (length > MAX_OBJECT_BYTES / type->size)
        front_error(p->front, span, "this array is larger than the limit of %d MiB",
                    MAX_OBJECT_BYTES >> 20);
    return type_array_of(p->arena, type, (uint32_t)length);
}

static void check_derivation_depth(Parser *p, const Type *type) {
    unsigned depth = 0;
    for (; type; type = type->base)
        if (++depth > MAX_NESTING / 4)
            front_error(p->front, p->token[-1].span,
                        "this type is nested deeper than the limit of %d", MAX_NESTING / 4);
}

static bool at_inner_declarator(const Parser *p) {
    const Token *next = p->token + 1;
    return at(p, "(") && (token_is(next, "*") || token_is(next, "(") ||
                          (next->kind == TOKEN_NAME && !starts_type(p, next)));
}

/* declarator = ("*" qualifier*)* (name | "(" declarator ")")? dimensions attributes */
Declared parse_declarator(Parser *p, Declared declared) {
    while (accept_token(p, "*")) {
        Type qualifiers = {0};
        while (accept_qualifier(p, &qualifiers)) continue;
        declared.type = qualify(p, type_pointer_to(p->arena, declared.type), &qualifiers);
    }
    parse_attributes(p, &declared);
    if (at_inner_declarator(p)) {
        const Token *inner = p->token + 1;
        enter_nesting(p);
        skip_parentheses(p);
        if (at(p, "(") && token_is(inner, "*"))
            front_error(p->front, inner->span, "OpenCL C has no function pointers");
        declared.type = parse_dimensions(p, declared.type);
        const Token *after = p->token;
        p->token = inner;
        declared = parse_declarator(p, declared);
        expect(p, ")");
        p->token = after;
        p->nesting--;
        return declared;
    }
    refuse_if_unsupported(p, p->token);
    if (p->token->kind == TOKEN_NAME && !string_in_list(p->token->text, reserved_words)) {
        declared.name = p->token++;
        declared.span = declared.name->span;
    }
    declared.type = parse_dimensions(p, declared.type);
    check_derivation_depth(p, declared.type);
    parse_attributes(p, &declared);
    return declared;
}

const Type *parse_type_name(Parser *p) {
    Declared declared = parse_declarator(p, parse_specifiers(p));
    if (declared.name)
        front_error(p->front, declared.span, "expected ')', but found '%s'", declared.name->text);
    return declared.type;
}
