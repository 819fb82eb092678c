/* The parser's driver, its cursor and its scopes. */
#include "lowering/front/parser.h"

extern const unsigned char front_library[];

bool accept_token(Parser *p, const char *text) {
    if (!at(p, text)) return false;
    p->token++;
    return true;
}

void parse_expected(Parser *p, const char *what) {
    const Token *token = p->token;
    refuse_if_unsupported(p, token);
    if (token->kind == TOKEN_END)
        front_error(p->front, token->span, "expected %s after this", what);
    if (token_is(token, "\"") || token_is(token, "'"))
        front_error(p->front, token->span, "this quote is not closed on its line");
    if (token->kind == TOKEN_OTHER)
        front_error(p->front, token->span, "expected %s, but found %s", what,
                    source_describe_character(p->arena, token->text));
    front_error(p->front, token->span, "expected %s, but found '%.80s'", what, token->text);
}

Span expect(Parser *p, const char *text) {
    if (accept_token(p, text)) return p->token[-1].span;
    if (string_equal(text, ";") && p->token->starts_line && p->token->kind != TOKEN_OTHER)
        front_error(p->front, p->token[-1].span, "expected ';' after this");
    parse_expected(p, arena_printf(p->arena, "'%s'", text));
}

void skip_parentheses(Parser *p) {
    expect(p, "(");
    for (size_t depth = 1; depth; p->token++) {
        if (p->token->kind == TOKEN_END) parse_expected(p, "')'");
        if (at(p, "(")) depth++;
        if (at(p, ")")) depth--;
    }
}

void enter_nesting(Parser *p) {
    if (++p->nesting > MAX_NESTING)
        front_error(p->front, p->token->span, "this is nested deeper than the limit of %d",
                    MAX_NESTING);
}

Binding *scope_find(const Parser *p, const char *name) {
    return map_get(&p->names, name, strlen(name));
}

Binding *scope_declare(Parser *p, const char *name, Span span) {
    void **slot = map_slot(p->front->scratch, &p->names, name, strlen(name));
    Binding *shadowed = *slot, *binding = NEW(p->front->scratch, Binding);
    if (shadowed && shadowed->scope == p->scope)
        front_error(p->front, span, "'%s' is already declared in this scope", name);
    *binding = (Binding){.name = name, .scope = p->scope, .shadowed = shadowed, .older = p->newest};
    return *slot = p->newest = binding;
}

void scope_close(Parser *p) {
    for (; p->newest && p->newest->scope == p->scope; p->newest = p->newest->older) {
        const Binding *binding = p->newest;
        if (binding->variable) binding->variable->last_line = p->token[-1].span.line;
        *map_slot(p->front->scratch, &p->names, binding->name, strlen(binding->name)) =
            binding->shadowed;
    }
    p->scope--;
}

static void parse_file(Parser *p, const Source *source, const Strings *options) {
    p->token = preprocess(p->front, source, options).items;
    while (p->token->kind != TOKEN_END) {
        if (at(p, "}")) front_error(p->front, p->token->span, "this '}' has no '{'");
        if (!accept_token(p, ";")) parse_declaration(p);
    }
}

const Parser *parse_library(Parser *p) {
    if (p->library || p->is_library || p->is_in_directive) return p->library;
    p->library = NEW(p->front->scratch, Parser);
    *p->library =
        (Parser){.front = p->front, .arena = p->arena, .unit = p->unit, .is_library = true};
    parse_file(p->library, source_from_string(p->arena, "<library>", (const char *)front_library),
               &(Strings){0});
    return p->library;
}

bool parse_directive_condition(Front *front, const Token *tokens) {
    Parser parser = {
        .front = front, .arena = front->scratch, .token = tokens, .is_in_directive = true};
    bool holds = parse_constant(&parser, &type_bool);
    if (parser.token->kind != TOKEN_END) parse_expected(&parser, "the end of the line");
    return holds;
}

static bool parse_unit(Front *front, Unit *unit, const Strings *options) {
    if (setjmp(front->on_error)) return false;
    Parser parser = {.front = front, .arena = front->arena, .unit = unit};
    VEC_PUSH(front->arena, &unit->statements, {0});
    VEC_FOR(option, options)
        unit->flushes_denormals |= string_equal(*option, "-cl-denorms-are-zero");
    parse_file(&parser, unit->source, options);
    measure_functions(front, unit);
    return true;
}

Unit *unit_parse(Arena *arena, const Source *source, const Strings *options, Diag *diag) {
    Arena scratch = {0};
    Front front = {.arena = arena, .scratch = &scratch, .diag = diag};
    Unit *unit = NEW(arena, Unit);
    unit->source = source;
    bool parsed = parse_unit(&front, unit, options ? options : &(Strings){0});
    arena_free(&scratch);
    return parsed ? unit : NULL;
}

const Function *unit_find_kernel(const Unit *unit, const char *name) {
    VEC_FOR(function, &unit->functions)
        if ((*function)->is_kernel && (*function)->body && string_equal((*function)->name, name))
            return *function;
    return NULL;
}
