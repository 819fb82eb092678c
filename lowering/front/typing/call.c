/* Calls: to the program's functions, to built-ins, and to library.cl. */
#include "lowering/front/typing/typing.h"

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

static const char relative_shuffles[] =
    "sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down";

typedef struct {
    Parser *p;
    const Token *name;
    Exprs arguments;
} Call;

static Function *library_function(Parser *p, const char *name) {
    const Parser *library = parse_library(p);
    const Binding *binding = library ? scope_find(library, name) : NULL;
    return binding ? binding->function : NULL;
}

static void check_count(const Call *call, size_t wanted, const char *help) {
    if (call->arguments.count != wanted)
        front_error_with_help(call->p->front, call->name->span, help,
                              "'%s' takes %zu argument%s, not %zu", call->name->text, wanted,
                              plural(wanted), call->arguments.count);
}

/* For what OpenCL C does not allow. `help` may be NULL. */
static noreturn void reject_argument(const Call *call, const Expr *argument, const char *help) {
    Parser *p = call->p;
    front_error_with_help(p->front, argument->span, help, "'%s' does not take %s", call->name->text,
                          type_with_article(p->arena, argument->type));
}

/* For what clang allows, but the subset lacks. */
static noreturn void refuse_argument(const Call *call, const Expr *argument) {
    Parser *p = call->p;
    front_refuse(p->front, argument->span,
                 arena_printf(p->arena, "'%s' on %s", call->name->text,
                              type_with_article(p->arena, argument->type)));
}

static Expr *call_function(const Call *call, Function *function) {
    Parser *p = call->p;
    check_count(call, function->parameter_count, NULL);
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
    if (pointer->type->kind != C_POINTER)
        reject_argument(call, pointer, "pass the address of what it changes, as in &counts[i]");
    bool is_shared = type->space == IN_GLOBAL || type->space == IN_LOCAL;
    bool is_number =
        type->kind == C_INTEGER || (type->kind == C_FLOAT && builtin == BUILTIN_ATOMIC_XCHG);
    if (letter == 'P' && !is_shared)
        reject_argument(call, pointer, "atomics work in global and local memory");
    if (letter == 'P' && (!is_number || type->size < 4))
        reject_argument(call, pointer,
                        "it works on an int or a uint; for other types, loop on atomic_cmpxchg");
    if (!is_shared || !is_number || type->size > 4) refuse_argument(call, pointer);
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
            reject_argument(
                call, argument,
                builtin == BUILTIN_ABS && type->kind == C_FLOAT ? "for a float, write fabs" : NULL);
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

/* For those whose argument is often forgotten; else NULL. */
static const char *describe_arguments(Builtin builtin) {
    if (builtin <= BUILTIN_GLOBAL_OFFSET) return "name the dimension: 0, 1 or 2";
    if (builtin != BUILTIN_BARRIER && builtin != BUILTIN_FENCE) return NULL;
    return "name the memory that it orders: CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE, or both "
           "with |";
}

static Expr *call_builtin(Call *call, Builtin builtin, const char *signature) {
    const char *parameters = signature + 2;
    Expr **arguments = call->arguments.items;
    check_count(call, strlen(parameters), describe_arguments(builtin));
    const Type *shared = shared_type(call, builtin, parameters);
    bool is_extreme_scan = builtin >= BUILTIN_INCLUSIVE_MIN && builtin <= BUILTIN_EXCLUSIVE_MAX &&
                           builtin != BUILTIN_EXCLUSIVE_ADD;
    if (shared->size == 8 && is_extreme_scan) refuse_argument(call, arguments[0]);
    if (shared->size == 8 && builtin == BUILTIN_UPSAMPLE) reject_argument(call, arguments[0], NULL);
    for (size_t i = 0; parameters[i]; i++) {
        if (arguments[i]->double_state) refuse_double(call->p, arguments[i]);
        if (parameters[i] == 'C' && !type_is_integer(arguments[i]->type))
            reject_argument(call, arguments[i], NULL);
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
    return call_function(&helper,
                         library_function(p, is_signed ? "__long_to_float" : "__ulong_to_float"));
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
    check_count(call, 1, NULL);
    Expr *operand = call->arguments.items[0];
    if (operand->double_state) refuse_double(p, operand);
    if (operand->type->kind == C_BOOL)
        operand = call->arguments.items[0] = expr_promote(p, operand);
    if (!type_is_arithmetic(operand->type)) reject_argument(call, operand, NULL);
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
    if (!has_order && !string_starts_with(name, "__sync_fetch_and_")) return NULL;
    for (size_t i = 0; i < COUNT_OF(clang_atomics); i++)
        if (string_equal(strrchr(name, '_') + 1, clang_atomics[i].operation))
            return call_builtin(call, clang_atomics[i].builtin, has_order ? "T:QTx" : "T:QT");
    return NULL;
}

/* A shuffle from the lane that a function of library.cl works out. NULL for any other name. */
static Expr *call_relative_shuffle(Call *call) {
    Parser *p = call->p;
    if (!string_in_list(call->name->text, relative_shuffles)) return NULL;
    check_count(call, 2, NULL);
    Expr **lane = &call->arguments.items[1];
    const char *finder =
        arena_printf(p->front->scratch, "__lane%s", strrchr(call->name->text, '_'));
    *lane = call_function(&(Call){p, call->name, {lane, 1, 1}}, library_function(p, finder));
    return call_builtin(call, BUILTIN_SHUFFLE, builtins[BUILTIN_SHUFFLE].signature);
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
    Function *function = library_function(call->p, name);
    if (function || last->kind != C_POINTER) return function;
    return library_function(call->p, arena_printf(call->p->front->scratch, "__%s_%s", name,
                                                  address_space_name(last->base->space)));
}

/* The native_ and half_ forms may be less exact than the plain ones, so those serve. So do the
 * plain wave built-ins for the non_uniform ones, since they take whichever lanes are together. */
static const char *plain_name(Parser *p, const char *name) {
    static const char non_uniform[] = "sub_group_non_uniform_";
    if (string_starts_with(name, non_uniform)) {
        const char *rest = name + strlen(non_uniform);
        if (string_starts_with(rest, "reduce_") || string_starts_with(rest, "scan_") ||
            string_in_list(rest, "any all broadcast"))
            return arena_printf(p->front->scratch, "sub_group_%s", rest);
    }
    if (!string_starts_with(name, "native_") && !string_starts_with(name, "half_")) return name;
    const char *plain = strchr(name, '_') + 1;
    return string_in_list(plain, "cos exp exp2 exp10 log log2 log10 powr rsqrt sin sqrt tan")
               ? plain
               : name;
}

void builtins_suggest(Parser *p, Suggestion *suggestion) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        string_split_words(p->front->scratch, builtins[i].names, &names);
    string_split_words(p->front->scratch, relative_shuffles, &names);
    VEC_FOR(name, &names) suggestion_offer(suggestion, *name);
    const Parser *library = parse_library(p);
    for (const Binding *binding = library ? library->newest : NULL; binding;
         binding = binding->older)
        if (!string_starts_with(binding->name, "__")) suggestion_offer(suggestion, binding->name);
}

Expr *expr_call(Parser *p, const Token *name, Exprs arguments) {
    Call call = {p, name, arguments};
    VEC_FOR(argument, &call.arguments) *argument = expr_value(p, *argument);
    const Binding *binding = scope_find(p, name->text);
    if (binding) return call_function(&call, binding->function);
    const char *plain = plain_name(p, name->text);
    for (Builtin builtin = 0; builtin < COUNT_OF(builtins); builtin++)
        if (string_in_list(plain, builtins[builtin].names))
            return call_builtin(&call, builtin, signature_of(&call, builtin));
    Expr *expr = call_conversion(&call);
    if (!expr) expr = call_clang_atomic(&call);
    if (!expr) expr = call_relative_shuffle(&call);
    if (expr) return expr;
    Function *function = find_in_library(&call, plain);
    if (!function) report_unknown_function(p, name);
    return call_function(&call, function);
}
