/* Directives: conditionals, includes, definitions. macro.c does the expanding. */
#include "base/file.h"
#include "lowering/front/preprocess/macro.h"

#include <stdlib.h>

typedef struct {
    Span span;
    bool is_active, was_taken, has_else;
} Conditional;

typedef VEC(Conditional) Conditionals;

typedef struct {
    Tokens tokens;
    size_t bytes;
    bool is_once; /* #pragma once */
} File;

typedef struct {
    Front *front;
    Macros macros;
    Strings folders;
    Map files;
    unsigned depth;
    Tokens output;
} Preprocessor;

static const char host_headers[] =
    "stdio.h stdlib.h stdint.h stdbool.h stddef.h string.h math.h float.h limits.h assert.h "
    "cuda.h cuda_runtime.h hip/hip_runtime.h CL/cl.h CL/opencl.h OpenCL/opencl.h";

static void run_file(Preprocessor *p, File *file);

static bool evaluate(Preprocessor *p, const Token *directive, const Token *end) {
    Tokens resolved = {0}, expanded = {0};
    for (const Token *at = directive + 1; at < end; at++) {
        Token token = *at;
        if (token_is(at, "defined")) {
            bool has_parentheses = at + 1 < end && token_is(at + 1, "(");
            const Token *name = at + 1 + has_parentheses;
            at = name + has_parentheses;
            if (at >= end || name->kind != TOKEN_NAME || (has_parentheses && !token_is(at, ")")))
                front_error(p->front, token.span, "'defined' needs a macro's name");
            token.kind = TOKEN_NUMBER;
            token.text = macro_is_defined(&p->macros, name->text) ? "1" : "0";
        }
        VEC_PUSH(p->front->scratch, &resolved, token);
    }
    macro_expand(&p->macros, resolved.items, resolved.count, &expanded);
    VEC_FOR(token, &expanded)
        if (token->kind == TOKEN_NAME)
            *token = (Token){.kind = TOKEN_NUMBER,
                             .text = token_is(token, "true") ? "1" : "0",
                             .span = token->span};
    VEC_PUSH(p->front->scratch, &expanded, {.kind = TOKEN_END, .text = "", .span = end[-1].span});
    return parse_directive_condition(p->front, expanded.items);
}

static const char *macro_name(Preprocessor *p, const Token *directive, const Token *end) {
    if (directive + 1 == end || directive[1].kind != TOKEN_NAME)
        front_error(p->front, directive->span, "#%s needs a macro's name", directive->text);
    return directive[1].text;
}

static bool is_active(const Conditionals *open) {
    return !open->count || VEC_LAST(open).is_active;
}

/* False if the directive is not one of the conditionals. */
static bool run_conditional(Preprocessor *p, Conditionals *open, const Token *directive,
                            const Token *end) {
    if (string_in_list(directive->text, "if ifdef ifndef")) {
        bool is_skipped = !is_active(open);
        bool holds =
            !is_skipped && (token_is(directive, "if")
                                ? evaluate(p, directive, end)
                                : macro_is_defined(&p->macros, macro_name(p, directive, end)) ==
                                      token_is(directive, "ifdef"));
        VEC_PUSH(p->front->scratch, open, {directive->span, holds, holds || is_skipped, false});
        return true;
    }
    if (!string_in_list(directive->text, "elif else endif")) return false;
    if (!open->count)
        front_error(p->front, directive->span, "this #%s has no #if", directive->text);
    Conditional *last = &VEC_LAST(open);
    if (token_is(directive, "endif")) open->count--;
    else if (last->has_else)
        front_error(p->front, directive->span, "this #%s comes after an #else", directive->text);
    else {
        last->has_else = token_is(directive, "else");
        last->is_active = !last->was_taken && (last->has_else || evaluate(p, directive, end));
        last->was_taken |= last->is_active;
    }
    return true;
}

static const char *find_include(Preprocessor *p, const char *name, bool is_quoted, Span span) {
    Arena *arena = p->front->scratch;
    const char *beside = path_beside(arena, span.source->name, name);
    if (is_quoted && file_exists(beside)) return beside;
    VEC_FOR(folder, &p->folders) {
        const char *path = arena_printf(arena, "%s/%s", *folder, name);
        if (file_exists(path)) return path;
    }
    front_error_with_help(
        p->front, span,
        string_in_list(name, host_headers)
            ? "that header is for host programs; OpenCL C's types and built-ins need none"
            : "name its folder with -I",
        "cannot find the file '%s'", name);
}

static void run_include(Preprocessor *p, const Token *directive, const Token *end) {
    Front *front = p->front;
    Tokens words = {0};
    Text spelling = {.arena = front->scratch};
    macro_expand(&p->macros, directive + 1, (size_t)(end - directive - 1), &words);
    VEC_FOR(word, &words) text_add(&spelling, word->text);
    const char *text = text_string(&spelling);
    if (spelling.length < 3 || !strchr("\"<", text[0]) ||
        text[spelling.length - 1] != (text[0] == '<' ? '>' : '"'))
        front_error(front, directive->span, "#include needs \"FILE\" or <FILE>");
    const char *path = find_include(p, arena_strndup(front->scratch, text + 1, spelling.length - 2),
                                    text[0] == '"', directive[1].span);
    File *file = map_get(&p->files, path, strlen(path));
    if (!file) {
        const Source *source = file_read_source(front->arena, path, directive[1].span, front->diag);
        if (!source) front_stop(front);
        file = NEW(front->scratch, File);
        *file = (File){.tokens = lex(front, source), .bytes = source->length};
        *map_slot(front->scratch, &p->files, path, strlen(path)) = file;
    }
    if (file->is_once) return;
    if (++p->depth > MAX_INCLUDE_DEPTH)
        front_error(front, directive[1].span,
                    "includes are nested deeper than the limit of %d; does a file include itself?",
                    MAX_INCLUDE_DEPTH);
    macros_count_work(&p->macros, file->tokens.count + file->bytes / BYTES_PER_TOKEN,
                      directive[1].span);
    uint32_t line_shift = p->macros.line_shift;
    p->macros.line_shift = 0;
    run_file(p, file);
    p->macros.line_shift = line_shift;
    p->depth--;
}

/* Other pragmas, such as `unroll` and `OPENCL EXTENSION`, change no result. */
static void run_pragma(Preprocessor *p, File *file, const Token *name) {
    file->is_once |= token_is(name, "once");
    if (string_in_list(name->text, "push_macro pop_macro"))
        front_refuse(p->front, name->span, "#pragma push_macro and pop_macro");
}

/* "#line 7", or "# 7" as a preprocessor writes it. */
static void run_line(Preprocessor *p, const Token *directive, const Token *end) {
    const Token *first = directive + (directive->kind != TOKEN_NUMBER);
    Tokens words = {0};
    macro_expand(&p->macros, first, (size_t)(end - first), &words);
    if (!words.count || words.items->kind != TOKEN_NUMBER)
        front_error(p->front, directive->span, "#line needs a number");
    p->macros.line_shift = (uint32_t)strtoul(words.items->text, NULL, 10) - end[-1].span.line - 1;
}

static noreturn void run_error(Preprocessor *p, const Token *directive, const Token *end) {
    Text message = {.arena = p->front->scratch};
    for (const Token *at = directive + 1; at < end; at++)
        text_printf(&message, "%s%s", at->follows_space ? " " : "", at->text);
    front_error(p->front, directive->span, "#error%s", text_string(&message));
}

static void run_directive(Preprocessor *p, File *file, const Token *directive, const Token *end) {
    if (token_is(directive, "define"))
        macro_define(&p->macros, directive + (directive + 1 < end), (size_t)(end - directive - 1));
    else if (token_is(directive, "undef"))
        macro_undefine(&p->macros, macro_name(p, directive, end));
    else if (token_is(directive, "include")) run_include(p, directive, end);
    else if (token_is(directive, "pragma")) run_pragma(p, file, directive + (directive + 1 < end));
    else if (token_is(directive, "line") || directive->kind == TOKEN_NUMBER)
        run_line(p, directive, end);
    else if (token_is(directive, "error")) run_error(p, directive, end);
    else if (!token_is(directive, "warning"))
        front_error(p->front, directive->span, "#%s is not a directive", directive->text);
}

static bool starts_directive(const Token *token) {
    return token->starts_line && token_is(token, "#");
}

/* A stretch is a directive's line, or all the text up to the next one. */
static const Token *end_of_stretch(const Token *first) {
    const Token *end = first + 1;
    if (starts_directive(first))
        while (!end->starts_line) end++;
    else
        while (end->kind != TOKEN_END && !starts_directive(end)) end++;
    return end;
}

static void run_file(Preprocessor *p, File *file) {
    Conditionals open = {0};
    for (const Token *at = file->tokens.items, *end; at->kind != TOKEN_END; at = end) {
        end = end_of_stretch(at);
        if (!starts_directive(at)) {
            if (is_active(&open)) macro_expand(&p->macros, at, (size_t)(end - at), &p->output);
        } else if (at + 1 < end && !run_conditional(p, &open, at + 1, end) && is_active(&open))
            run_directive(p, file, at + 1, end);
    }
    if (open.count) front_error(p->front, VEC_LAST(&open).span, "this conditional has no #endif");
}

/* A definition as -D takes it: NAME or NAME=VALUE. */
static void define(Preprocessor *p, const char *definition) {
    Front *front = p->front;
    int name_length = (int)strcspn(definition, "=");
    const char *text = arena_printf(front->scratch, "%.*s %s", name_length, definition,
                                    definition[name_length] ? definition + name_length + 1 : "1");
    Tokens line = lex(front, source_from_string(front->arena, "<option -D>", text));
    macro_define(&p->macros, line.items, line.count - 1);
}

static void apply_option(Preprocessor *p, const char *option) {
    if (string_starts_with(option, "-D")) define(p, option + 2);
    else if (string_starts_with(option, "-U")) macro_undefine(&p->macros, option + 2);
    else if (string_starts_with(option, "-I")) VEC_PUSH(p->front->scratch, &p->folders, option + 2);
    else if (string_equal(option, "-cl-single-precision-constant"))
        p->front->has_single_constants = true;
    else if (string_equal(option, "-cl-fast-relaxed-math")) define(p, "__FAST_RELAXED_MATH__");
    else if (string_in_list(option, "-cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL2.0 -cl-std=CL3.0"))
        define(p, arena_printf(p->front->scratch, "__OPENCL_C_VERSION__=%c%c0", option[10],
                               option[12]));
}

Tokens preprocess(Front *front, const Source *source, const Strings *options) {
    Preprocessor p = {.front = front, .macros = {.front = front}};
    VEC_FOR(option, options) apply_option(&p, *option);
    File file = {.tokens = lex(front, source)};
    VEC_RESERVE(front->scratch, &p.output, file.tokens.count);
    run_file(&p, &file);
    VEC_PUSH(front->scratch, &p.output, VEC_LAST(&file.tokens));
    return p.output;
}
