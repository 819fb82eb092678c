/* Calls: to the program's functions, to built-ins, and to library.cl. */
#include "lowering/front/parse/parser.h"

typedef struct {
    const char *names, *signature;
} BuiltinRow;

static const BuiltinRow builtins[] = {
#define BUILTIN(id, names, signature) {names, signature},
#include "lowering/front/builtins.def"
};

/* Clang's own atomics, which also take 8- and 16-bit integers. */
static const struct {
    const char *operation;
    Builtin builtin;
} clang_atomics[] = {
    {"add", BUILTIN_ATOMIC_ADD}, {"sub", BUILTIN_ATOMIC_SUB}, {"and", BUILTIN_ATOMIC_AND},
    {"or", BUILTIN_ATOMIC_OR},   {"xor", BUILTIN_ATOMIC_XOR}, {"min", BUILTIN_ATOMIC_MIN},
    {"max", BUILTIN_ATOMIC_MAX},
};

typedef struct {
    Parser *p;
    const Token *name;
    Exprs arguments;
} Call;

static void check_count(const Call *call, size_t wanted) {
    if (call->arguments.count != wanted)
        front_error(call->p->front, call->name->span, "'%s' takes %zu argument%s, not %zu",
                    call->name->text, wanted, plural(wanted), call->arguments.count);
}

static noreturn void reject_argument(const Call *call, const Expr *argument) {
    Parser *p = call->p;
    front_refuse(p->front, argument->span,
                 arena_printf(p->arena, "'%s' on a %s", call->name->text,
                              type_name(p->arena, argument->type)));
}

static Expr *call_function(const Call *call, Function *function) {
    Parser *p = call->p;
    check_count(call, function->parameter_count);
    for (size_t i = 0; i < function->parameter_count; i++) {
        Expr **argument = &call->arguments.items[i];
        if (function->is_library && (*argument)->double_state) refuse_double(p, *argument);
        *argument = expr_convert(p, *argument, function->variables.items[i]->type);
    }
    if (p->function) VEC_PUSH(p->arena, &p->function->calls, {function, call->name->span});
    Expr *expr = expr_new(p, EXPR_CALL, function->result, call->name->span, call->arguments.count,
                          call->arguments.items);
    expr->function = function;
    return expr;
}

static const Type *atomic_type(const Call *call, Builtin builtin, char letter) {
    const Expr *pointer = call->arguments.items[0];
    const Type *type = pointer->type->base;
    if (pointer->type->kind != C_POINTER || (type->space != IN_GLOBAL && type->space != IN_LOCAL))
        reject_argument(call, pointer);
    bool is_float_exchange = type->kind == C_FLOAT && builtin == BUILTIN_ATOMIC_XCHG;
    if ((type->kind != C_INTEGER && !is_float_exchange) || type->size > 4 ||
        (type->size < 4 && letter == 'P'))
        reject_argument(call, pointer);
    if (type->is_const)
        front_error(call->p->front, pointer->span, "this points to read-only memory");
    return type_unqualified(call->p->arena, type);
}

/* The type that the signature calls T. Mixed arguments convert as they do in arithmetic. */
static const Type *shared_type(const Call *call, Builtin builtin, const char *parameters) {
    const Type *shared = NULL;
    for (size_t i = 0; parameters[i]; i++) {
        const Expr *argument = call->arguments.items[i];
        const Type *type = argument->type->kind == C_BOOL ? &type_int : argument->type;
        if (parameters[i] == 'P' || parameters[i] == 'Q')
            return atomic_type(call, builtin, parameters[i]);
        if (!strchr("NIW", parameters[i])) continue;
        if (parameters[i] == 'N'
                ? !type_is_arithmetic(type)
                : !type_is_integer(type) || (parameters[i] == 'W' && type->size > 4))
            reject_argument(call, argument);
        bool needs_32_bits = parameters[i] == 'W' || builtin >= BUILTIN_READ_FIRST_LANE;
        shared = !shared || type_same(shared, type) ? type_unqualified(call->p->arena, type)
                                                    : type_common(shared, type);
        if (needs_32_bits) shared = type_common(shared, shared);
    }
    return shared ? shared : &type_int;
}

static const Type *letter_type(char letter, const Type *shared) {
    switch (letter) {
    case 'v': return &type_void;
    case 'b': return &type_bool;
    case 'i':
    case 'x': return &type_int;
    case 'u': return &type_uint;
    case 'z': return &type_ulong;
    case 'f': return &type_float;
    case 'U':
    case 'C': return type_integer(shared->size, false);
    case 'D': return type_integer(2 * shared->size, shared->is_signed);
    default: return shared;
    }
}

static Expr *new_builtin(const Call *call, Builtin builtin, const Type *type) {
    Parser *p = call->p;
    Expr *expr = expr_new(p, EXPR_BUILTIN, type, call->name->span, call->arguments.count,
                          call->arguments.items);
    expr->builtin = builtin;
    if (p->function) {
        p->function->has_barrier |= builtin == BUILTIN_BARRIER;
        p->function->uses_quads |= builtin >= BUILTIN_DEMOTE;
    }
    return expr;
}

static Expr *call_builtin(Call *call, Builtin builtin, const char *signature) {
    const char *parameters = signature + 2;
    Expr **arguments = call->arguments.items;
    check_count(call, strlen(parameters));
    const Type *shared = shared_type(call, builtin, parameters);
    bool is_extreme_scan = builtin >= BUILTIN_INCLUSIVE_MIN && builtin <= BUILTIN_EXCLUSIVE_MAX &&
                           builtin != BUILTIN_EXCLUSIVE_ADD;
    if (shared->size == 8 && (builtin == BUILTIN_UPSAMPLE || is_extreme_scan))
        reject_argument(call, arguments[0]);
    for (size_t i = 0; parameters[i]; i++) {
        if (arguments[i]->double_state) refuse_double(call->p, arguments[i]);
        if (parameters[i] == 'C' && !type_is_integer(arguments[i]->type))
            reject_argument(call, arguments[i]);
        if (parameters[i] != 'P' && parameters[i] != 'Q')
            arguments[i] = expr_convert(call->p, arguments[i], letter_type(parameters[i], shared));
        if (parameters[i] == 'x') call->arguments.count = i;
    }
    return new_builtin(call, builtin, letter_type(signature[0], shared));
}

/* A float that an integer is rounded to, other than to the nearest. */
static Expr *call_directed_rounding(const Call *call, Rounding rounding) {
    Parser *p = call->p;
    Call helper = *call;
    bool is_signed = call->arguments.items[0]->type->is_signed;
    VEC_PUSH(p->front->scratch, &helper.arguments,
             expr_constant(p, &type_bool, rounding == ROUND_UP, call->name->span));
    if (is_signed)
        VEC_PUSH(p->front->scratch, &helper.arguments,
                 expr_constant(p, &type_bool, rounding == ROUND_DOWN, call->name->span));
    return call_function(
        &helper, parse_library_function(p, is_signed ? "__long_to_float" : "__ulong_to_float"));
}

/* as_T, and convert_T with _sat and a rounding mode. NULL for any other name. */
static Expr *call_conversion(Call *call) {
    static const char *const roundings[] = {"_rtz", "_rte", "_rtp", "_rtn"};
    Parser *p = call->p;
    const char *name = call->name->text;
    bool reinterprets = string_starts_with(name, "as_");
    if (!reinterprets && !string_starts_with(name, "convert_")) return NULL;
    const char *type_text = strchr(name, '_') + 1, *suffix = type_text + strcspn(type_text, "_");
    Element element;
    if (!element_find(arena_strndup(p->front->scratch, type_text, (size_t)(suffix - type_text)),
                      &element) ||
        element == ELEMENT_HALF || element == ELEMENT_DOUBLE)
        return NULL;
    const Type *type = element == ELEMENT_FLOAT
                           ? &type_float
                           : type_integer(element_size(element), element_is_signed(element));
    check_count(call, 1);
    Expr *operand = call->arguments.items[0];
    if (operand->double_state) refuse_double(p, operand);
    if (operand->type->kind == C_BOOL)
        operand = call->arguments.items[0] = expr_promote(p, operand);
    if (!type_is_arithmetic(operand->type)) reject_argument(call, operand);
    if (reinterprets && operand->type->size != type->size)
        front_error(p->front, operand->span, "'%s' needs a value of %u bytes", name, type->size);
    if (reinterprets) return *suffix ? NULL : new_builtin(call, BUILTIN_REINTERPRET, type);

    bool saturates = string_starts_with(suffix, "_sat") && type != &type_float;
    suffix += saturates ? strlen("_sat") : 0;
    Rounding rounding = ROUND_TO_ZERO;
    while (*suffix && rounding <= ROUND_DOWN && !string_equal(suffix, roundings[rounding]))
        rounding++;
    if (rounding > ROUND_DOWN) return NULL;
    if (type == &type_float && *suffix && rounding != ROUND_TO_EVEN &&
        type_is_integer(operand->type))
        return call_directed_rounding(call, rounding);
    Expr *expr = new_builtin(call, saturates ? BUILTIN_CONVERT_SAT : BUILTIN_CONVERT, type);
    expr->rounding = rounding;
    return expr;
}

static Expr *call_clang_atomic(Call *call) {
    const char *name = call->name->text;
    bool has_order = string_starts_with(name, "__atomic_fetch_");
    if (string_equal(name, "__atomic_exchange_n"))
        return call_builtin(call, BUILTIN_ATOMIC_XCHG, "T:QTx");
    for (size_t i = 0; (has_order || string_starts_with(name, "__sync_fetch_and_")) &&
                       i < COUNT_OF(clang_atomics);
         i++)
        if (string_equal(strrchr(name, '_') + 1, clang_atomics[i].operation))
            return call_builtin(call, clang_atomics[i].builtin, has_order ? "T:QTx" : "T:QT");
    return NULL;
}

/* Clang's own lane reads take an int, whatever they are given, and so does OpenCL's ballot. */
static const char *signature_of(const Call *call, Builtin builtin) {
    bool is_clangs = string_starts_with(call->name->text, "__builtin_");
    if (is_clangs && builtin == BUILTIN_READ_FIRST_LANE) return "i:i";
    if (is_clangs && builtin == BUILTIN_BROADCAST) return "i:iu";
    if (!is_clangs && builtin == BUILTIN_BALLOT && call->arguments.count == 1)
        call->arguments.items[0] = expr_convert(call->p, call->arguments.items[0], &type_int);
    return builtins[builtin].signature;
}

/* One that gives a second result through a pointer has a form for each address space. */
static Function *find_in_library(const Call *call, const char *name) {
    const Type *last = call->arguments.count ? VEC_LAST(&call->arguments)->type : &type_void;
    Function *function = parse_library_function(call->p, name);
    if (function || last->kind != C_POINTER) return function;
    return parse_library_function(call->p, arena_printf(call->p->front->scratch, "__%s_%s", name,
                                                        address_space_name(last->base->space)));
}

/* Names the families of OpenCL's built-ins that are outside the subset. */
static void refuse_known_family(const Call *call) {
    static const char *const families[][2] = {
        {"vload", "vectors"},         {"vstore", "vectors"},
        {"shuffle", "vectors"},       {"read_image", "images"},
        {"write_image", "images"},    {"async_work_group_", "asynchronous copies"},
        {"tgamma", "the built-in"},   {"lgamma", "the built-in"},
        {"prefetch", "the built-in"}, {"work_group_", "the built-in"},
    };
    const char *name = call->name->text;
    if (string_starts_with(name, "as_") || string_starts_with(name, "convert_")) {
        Token type = *call->name;
        type.text = strchr(name, '_') + 1;
        type.text = arena_strndup(call->p->front->scratch, type.text, strcspn(type.text, "_"));
        refuse_if_unsupported(call->p, &type);
    }
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (string_starts_with(name, families[i][0]))
            front_refuse(call->p->front, call->name->span,
                         arena_printf(call->p->arena, "%s ('%s')", families[i][1], name));
}

static noreturn void report_unknown(const Call *call) {
    Parser *p = call->p;
    refuse_known_family(call);
    Suggestion suggestion = {.word = call->name->text};
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        string_split_words(p->front->scratch, builtins[i].names, &names);
    for (const Binding *binding = p->newest; binding; binding = binding->older)
        if (binding->function) VEC_PUSH(p->front->scratch, &names, binding->name);
    VEC_FOR(name, &names) suggestion_offer(&suggestion, *name);
    diag_error(p->front->diag, call->name->span,
               "the function '%s' is neither declared nor among the built-ins that wavesim's own "
               "front end supports",
               call->name->text);
    if (suggestion.best)
        diag_help(p->front->diag,
                  "did you mean '%s'? If it is an OpenCL built-in, add --compiler clang",
                  suggestion.best);
    diag_help(p->front->diag, "if it is an OpenCL built-in, add --compiler clang");
    front_stop(p->front);
}

Expr *expr_call(Parser *p, const Token *name, Exprs arguments) {
    Call call = {p, name, arguments};
    VEC_FOR(argument, &call.arguments) *argument = expr_value(p, *argument);
    const Binding *binding = scope_find(p, name->text);
    if (binding) return call_function(&call, binding->function);
    /* The native_ and half_ forms may be less exact than the plain ones, so these serve. */
    bool is_rough =
        string_starts_with(name->text, "native_") || string_starts_with(name->text, "half_");
    const char *plain = is_rough && !string_ends_with(name->text, "_divide") &&
                                !string_ends_with(name->text, "_recip")
                            ? strchr(name->text, '_') + 1
                            : name->text;
    for (Builtin builtin = 0; builtin < COUNT_OF(builtins); builtin++)
        if (string_in_list(plain, builtins[builtin].names))
            return call_builtin(&call, builtin, signature_of(&call, builtin));
    Expr *expr = call_conversion(&call);
    if (!expr) expr = call_clang_atomic(&call);
    if (expr) return expr;
    Function *function = find_in_library(&call, plain);
    if (!function) report_unknown(&call);
    return call_function(&call, function);
}
