/* Variables, their initializers, and functions. */
#include "base/bits.h"
#include "lowering/front/typing/typing.h"

enum { MAX_CONSTANT_BYTES = 64 << 20, MAX_STRING_BYTES = 65535, MAX_PARAMETERS = 1024 };

static Variable *new_variable(Parser *p, const Declared *declared) {
    const Type *type = declared->type;
    Variable *variable = NEW(p->arena, Variable);
    *variable = (Variable){
        .name = declared->name ? arena_strdup(p->arena, declared->name->text) : "",
        .type = type,
        .span = declared->span,
        .number = (uint32_t)p->unit->variables.count,
        .alignment = MAX(declared->alignment, MAX(type_innermost(type)->size, 4)),
        .is_in_memory = type->kind == C_ARRAY || type->space != IN_PRIVATE || type->is_volatile,
    };
    if (type->kind == C_VOID) front_error(p->front, declared->span, "a variable cannot be void");
    VEC_PUSH(p->arena, &p->unit->variables, variable);
    return variable;
}

static void add_to_function(Parser *p, Function *function, Variable *variable) {
    variable->slot = (uint32_t)function->variables.count;
    function->size++;
    VEC_PUSH(p->arena, &function->variables, variable);
}

static uint32_t parse_initializer(Parser *p, Stmt *declaration, const Type *type, uint32_t offset);

/* Reads elements until the array is full or its list ends, and returns how many. */
static uint32_t parse_elements(Parser *p, Stmt *declaration, const Type *type, uint32_t offset) {
    uint32_t each = type->base->size, most = (type->size ? type->size : MAX_CONSTANT_BYTES) / each,
             count = 0;
    while (count < most && !at(p, "}")) {
        if (at(p, "[") || at(p, "."))
            front_refuse(p->front, p->token->span, "designated initializers");
        parse_initializer(p, declaration, type->base, offset + count++ * each);
        if (count < most && !at(p, "}")) expect(p, ",");
    }
    return count;
}

static bool at_string_for(const Parser *p, const Type *type) {
    return p->token->kind == TOKEN_STRING && type->kind == C_ARRAY &&
           type->base->kind == C_INTEGER && type->base->size == 1;
}

/* The closing zero is left out where only the characters fit. */
static uint32_t parse_characters(Parser *p, Stmt *declaration, const Type *type, uint32_t offset) {
    Span span = p->token->span;
    Text bytes = parse_strings(p);
    if (bytes.length > (type->size ? type->size : MAX_STRING_BYTES))
        front_error(p->front, span, "this string is longer than the array, or the limit of %d",
                    MAX_STRING_BYTES);
    uint32_t count = (uint32_t)bytes.length + (!type->size || bytes.length < type->size);
    const Type *element = type_unqualified(p->arena, type->base);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t byte = (uint8_t)text_string(&bytes)[i];
        VEC_PUSH(p->arena, &declaration->initializers,
                 {offset + i,
                  expr_constant(p, element,
                                element->is_signed ? (uint64_t)sign_extend(byte, 8) : byte, span)});
    }
    return count;
}

/* initializer = assignment | string | "{" initializer ("," initializer)* ","? "}", where inner
 * braces may be left out. Returns the number of elements. */
static uint32_t parse_initializer(Parser *p, Stmt *declaration, const Type *type, uint32_t offset) {
    enter_nesting(p);
    bool has_braces = accept_token(p, "{");
    uint32_t count = 1;
    if (at_string_for(p, type)) count = parse_characters(p, declaration, type, offset);
    else if (type->kind == C_ARRAY) count = parse_elements(p, declaration, type, offset);
    else
        VEC_PUSH(p->arena, &declaration->initializers,
                 {offset, expr_convert(p, parse_assignment(p), type)});
    if (has_braces) {
        if (accept_token(p, ",") && !at(p, "}"))
            front_error(p->front, p->token->span, "there are more values than the array holds");
        expect(p, "}");
    }
    p->nesting--;
    return count;
}

static void parse_first_value(Parser *p, Stmt *declaration) {
    Variable *variable = declaration->variable;
    const Type *type = variable->type;
    if (type->kind == C_ARRAY && !at(p, "{") && !at_string_for(p, type)) parse_expected(p, "'{'");
    uint32_t count = parse_initializer(p, declaration, type, 0);
    if (!type->size) variable->type = type_array_of(p->arena, type->base, count);
    if (!declaration->initializers.count) /* "= {}" */
        VEC_PUSH(p->arena, &declaration->initializers,
                 {0, expr_convert(p, expr_constant(p, &type_int, 0, variable->span),
                                  type_innermost(type))});
}

static void place_in_constant_data(Parser *p, const Stmt *declaration) {
    Variable *variable = declaration->variable;
    Unit *unit = p->unit;
    if (!declaration->initializers.count)
        front_error(p->front, variable->span, "a variable in constant memory needs a value");
    variable->offset = (uint32_t)align_up(unit->constant_data.count, variable->alignment);
    size_t end = align_up((uint64_t)variable->offset + variable->type->size, 4);
    if (end > MAX_CONSTANT_BYTES)
        front_error(p->front, variable->span,
                    "the constant data is larger than the limit of %d MiB",
                    MAX_CONSTANT_BYTES >> 20);
    VEC_RESERVE(p->arena, &unit->constant_data, end);
    unit->constant_data.count = end;
    VEC_FOR(initializer, &declaration->initializers) {
        const Expr *value = initializer->value;
        uint64_t bits;
        if (value->type->kind == C_POINTER)
            front_refuse(p->front, value->span, "pointers in constant memory");
        if (!constant_value(value, &bits))
            front_error(p->front, value->span, "this is not a constant");
        store_bytes(unit->constant_data.items + variable->offset + initializer->offset,
                    value->type->size, bits);
    }
}

Expr *parse_string_object(Parser *p) {
    static const Type character = {
        .kind = C_INTEGER, .size = 1, .is_signed = true, .space = IN_CONSTANT};
    if (p->is_in_directive) parse_expected(p, "a number");
    Declared declared = {
        .type = type_array_of(p->arena, &character, 0), .name = p->token, .span = p->token->span};
    Stmt declaration = {.variable = new_variable(p, &declared)};
    parse_first_value(p, &declaration);
    place_in_constant_data(p, &declaration);
    return expr_variable(p, declaration.variable, declared.span);
}

static void check_storage(Parser *p, const Declared *declared) {
    AddressSpace space = declared->type->space;
    if (space == IN_CONSTANT) return;
    if (!p->function && space == IN_GLOBAL)
        front_refuse(p->front, declared->span, "variables in global memory");
    if (!p->function || declared->is_static)
        front_error_with_help(
            p->front, declared->span,
            space == IN_LOCAL
                ? "declare it in the kernel, or make it a parameter such as 'local int *p'"
                : "write 'constant' before its type or, if it changes, pass it in a buffer",
            "a variable that outlives a call must be in constant memory");
    if (space == IN_GLOBAL)
        front_error(p->front, declared->span, "a function's variable cannot be in global memory");
    if (space == IN_LOCAL && !p->function->is_kernel)
        front_error(p->front, declared->span,
                    "only a kernel can declare a variable in local memory");
    if (space == IN_LOCAL && at(p, "="))
        front_error(p->front, p->token->span,
                    "a variable in local memory cannot have an initializer");
}

/* NULL for a variable that needs no statement. */
static Stmt *parse_variable(Parser *p, const Declared *declared) {
    check_storage(p, declared);
    Variable *variable = new_variable(p, declared);
    Binding *binding = scope_declare(p, variable->name, variable->span);
    binding->variable = variable;
    bool is_private = variable->type->space == IN_PRIVATE, has_value = accept_token(p, "=");
    Stmt *declaration = has_value && is_private ? new_statement(p, STMT_DECLARE, variable->span)
                                                : NEW(p->arena, Stmt);
    declaration->kind = STMT_DECLARE;
    declaration->span = variable->span;
    declaration->variable = variable;
    if (is_private) VEC_PUSH(p->arena, &p->function->assigned, variable);
    if (has_value) parse_first_value(p, declaration);
    const Type *type = variable->type;
    if (!type->size) front_error(p->front, variable->span, "this array has no length");
    if (type->space == IN_CONSTANT) place_in_constant_data(p, declaration);
    else add_to_function(p, p->function, variable);
    uint64_t bits;
    if (has_value && type_is_arithmetic(type) && (type->is_const || type->space == IN_CONSTANT) &&
        !type->is_volatile && constant_value(declaration->initializers.items->value, &bits))
        binding->constant =
            expr_constant(p, type_unqualified(p->arena, type), bits, variable->span);
    return is_private ? declaration : NULL;
}

static void check_kernel_parameter(Parser *p, const Variable *parameter) {
    const Type *type = parameter->type;
    if (type->kind == C_BOOL)
        front_error(p->front, parameter->span, "a kernel's parameter cannot be a bool");
    if (type->kind == C_POINTER && type->base->space == IN_PRIVATE)
        front_error_with_help(
            p->front, parameter->span, "for a buffer, write 'global' before its type",
            "a kernel's pointer must point into global, constant or local memory");
    if (type->kind == C_POINTER && type_innermost(type->base)->kind == C_POINTER)
        front_refuse(p->front, parameter->span, "buffers of pointers");
}

/* parameters = "(" ("void" | specifiers declarator ("," specifiers declarator)*)? ")" */
static void parse_parameters(Parser *p, Function *function) {
    expect(p, "(");
    if (at(p, "void") && token_is(p->token + 1, ")")) p->token++;
    while (!accept_token(p, ")")) {
        if (function->variables.count) expect(p, ",");
        Declared declared = parse_declarator(p, parse_specifiers(p));
        if (declared.type->kind == C_ARRAY)
            declared.type = type_pointer_to(p->arena, declared.type->base);
        if (declared.type->space != IN_PRIVATE)
            front_error(
                p->front, declared.span,
                "a parameter is in private memory; only what it points to can be elsewhere");
        if (function->variables.count == MAX_PARAMETERS)
            front_error(p->front, declared.span, "there are more parameters than the limit of %d",
                        MAX_PARAMETERS);
        add_to_function(p, function, new_variable(p, &declared));
        if (function->is_kernel) check_kernel_parameter(p, VEC_LAST(&function->variables));
    }
    function->parameter_count = function->variables.count;
}

static bool same_signature(const Function *a, const Function *b) {
    if (!type_same(a->result, b->result) || a->parameter_count != b->parameter_count) return false;
    for (size_t i = 0; i < a->parameter_count; i++)
        if (!type_same(a->variables.items[i]->type, b->variables.items[i]->type)) return false;
    return true;
}

/* Calls that came earlier point at the first declaration, so a definition fills that one in. */
static Function *declare_function(Parser *p, const Function *header) {
    Binding *binding = scope_find(p, header->name);
    if (!binding || !binding->function) {
        binding = scope_declare(p, header->name, header->span);
        binding->function = arena_copy(p->arena, header, sizeof *header);
        VEC_PUSH(p->arena, &p->unit->functions, binding->function);
    }
    Function *function = binding->function;
    if (!same_signature(function, header))
        front_refuse(p->front, header->span, "two functions of one name");
    if (function->body && at(p, "{"))
        front_error(p->front, header->span, "'%s' is defined twice", header->name);
    if (!at(p, "{")) return function;
    Function prototype = *function;
    *function = *header;
    if (!header->required_group[0])
        memcpy(function->required_group, prototype.required_group, sizeof prototype.required_group);
    return function;
}

static noreturn void reject_inner_function(Parser *p, const Declared *declared) {
    skip_parentheses(p);
    if (at(p, "{"))
        front_error_with_help(p->front, declared->span, "is a '}' missing above it?",
                              "'%s' is defined inside '%s'", declared->name->text,
                              p->function->name);
    front_refuse(p->front, declared->span, "declaring a function inside another");
}

/* Returns whether it had a body. */
static bool parse_function(Parser *p, Declared *declared) {
    if (p->function) reject_inner_function(p, declared);
    Function header = {
        .name = arena_strdup(p->arena, declared->name->text),
        .span = declared->span,
        .result = type_unqualified(p->arena, declared->type),
        .is_kernel = declared->is_kernel,
        .is_library = p->is_library,
    };
    if (header.is_kernel && header.result->kind != C_VOID)
        front_error(p->front, header.span, "a kernel must return void");
    if (header.result->kind == C_ARRAY)
        front_error(p->front, header.span, "a function cannot return an array");
    parse_parameters(p, &header);
    parse_attributes(p, declared);
    memcpy(header.required_group, declared->required_group, sizeof header.required_group);
    Function *function = declare_function(p, &header);
    if (!at(p, "{")) return false;
    p->function = function;
    scope_open(p);
    VEC_FOR(parameter, &function->variables)
        if (*(*parameter)->name)
            scope_declare(p, (*parameter)->name, (*parameter)->span)->variable = *parameter;
    function->body = parse_block(p);
    scope_close(p);
    p->function = NULL;
    return true;
}

static void declare_typedef(Parser *p, const Declared *declared) {
    const Binding *earlier = scope_find(p, declared->name->text);
    if (!earlier || !earlier->type || earlier->scope != p->scope ||
        !type_same(earlier->type, declared->type))
        scope_declare(p, declared->name->text, declared->span)->type = declared->type;
}

/* declaration = specifiers (declarator ("=" initializer)? ("," ...)*)? ";"
 *             | specifiers declarator parameters block */
Stmt *parse_declaration(Parser *p) {
    Declared specifiers = parse_specifiers(p);
    Stmt *first = NULL, **link = &first;
    if (accept_token(p, ";")) return NULL;
    do {
        Declared declared = parse_declarator(p, specifiers);
        if (!declared.name) parse_expected(p, "a name");
        if (declared.is_typedef) declare_typedef(p, &declared);
        else if (at(p, "(")) {
            if (parse_function(p, &declared)) return NULL;
        } else {
            *link = parse_variable(p, &declared);
            if (*link) link = &(*link)->next;
        }
    } while (accept_token(p, ","));
    expect(p, ";");
    return first;
}
