/* Where clang gets OpenCL's built-in functions: our header, or AMD's device libraries. */
#include "base/containers/map.h"
#include "base/file.h"
#include "cli/compiler/invocation.h"

#include <ctype.h>
#include <stdlib.h>

extern const unsigned char clang_builtins_source[], clang_library_source[];

typedef struct {
    const char *result, *name, *parameters, *arguments, *codes;
} Signature;

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
    return length;
}

/* A line of the float library such as "float pown(float x, int n) {". */
static bool read_signature(Arena *arena, const char *line, Signature *signature) {
    if (!string_starts_with(line, "float ") && !string_starts_with(line, "int ")) return false;
    const char *name = strchr(line, ' ') + 1, *open = name + name_length(name), *at = open;
    if (*name == '_' || *open != '(') return false;
    Text arguments = {.arena = arena}, codes = {.arena = arena};
    do {
        at += strspn(at + 1, " ") + 1;
        if (!string_starts_with(at, "float ") && !string_starts_with(at, "int ")) return false;
        text_add_char(&codes, *at); /* f or i, as they are mangled */
        at = strchr(at, ' ') + 1;
        text_append(&arguments, at, name_length(at) + 1);
        at += name_length(at);
    } while (*at == ',');
    *signature = (Signature){arena_strndup(arena, line, (size_t)(name - line)),
                             arena_strndup(arena, name, (size_t)(open - name)),
                             arena_strndup(arena, open, (size_t)(at - open) + 1),
                             text_string(&arguments), text_string(&codes)};
    return string_starts_with(at, ") {");
}

/* What comes before its first float function, clang has already. */
static const char *float_library(Arena *arena) {
    const char *line = (const char *)clang_library_source;
    for (Signature s; *line && !read_signature(arena, line, &s);) line = string_next_line(line);
    return line;
}

/* `program` is NULL where its text does not show all that it may call. */
static bool needs_float_library(Arena *arena, const char *program) {
    if (!program || strstr(program, "native_") || strstr(program, "half_")) return true;
    Signature s;
    for (const char *line = float_library(arena); *line; line = string_next_line(line)) {
        if (!read_signature(arena, line, &s)) continue;
        for (const char *at = program; (at = strstr(at, s.name)); at++)
            if (name_length(at) == strlen(s.name) && (at == program || !name_length(at - 1)))
                return true;
    }
    return false;
}

/* The float library is the one that our own front end uses. Its functions get other names here,
 * and then the mangled ones, as builtins.cl explains. */
static void add_float_library(Text *text) {
    const char *library = float_library(text->arena);
    Text after = {.arena = text->arena};
    Signature s;
    for (const char *line = library; *line; line = string_next_line(line)) {
        if (!read_signature(text->arena, line, &s)) continue;
        text_printf(text, "#define %s __library_%s\n", s.name, s.name);
        text_printf(&after, "#undef %s\n__DEFINE(%s, %zu, %s, %s, %s, __library_%s(%s)\n", s.name,
                    s.result, strlen(s.name), s.name, s.codes, s.parameters, s.name, s.arguments);
    }
    text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    for (const char *line = library; *line; line = string_next_line(line)) {
        if (isalpha((unsigned char)*line) && line[strcspn(line, "(=\n")] == '(')
            text_add(text, "static __INLINED ");
        text_append(text, line, (size_t)(string_next_line(line) - line));
    }
    text_add(text, "#pragma OPENCL FP_CONTRACT DEFAULT\n");
    text_add(text, text_string(&after));
}

static void add_builtins(Text *text, const char *program) {
    static const char test[] = "#if __MENTIONS(";
    for (const char *line = (const char *)clang_builtins_source; *line;
         line = string_next_line(line)) {
        if (!string_starts_with(line, test)) {
            text_append(text, line, (size_t)(string_next_line(line) - line));
            continue;
        }
        Strings words = {0};
        const char *list = line + strlen(test);
        string_split_words(text->arena, arena_strndup(text->arena, list, strcspn(list, ")")),
                           &words);
        bool is_wanted = !program;
        VEC_FOR(word, &words) is_wanted = is_wanted || strstr(program, *word);
        text_printf(text, "#if %d\n", is_wanted);
    }
}

/* All the text in which a built-in's name could stand, or NULL if some is out of sight. */
static const char *visible_program(const Invocation *run) {
    Text text = {.arena = run->arena};
    text_printf(&text, "%s\n%s\n", run->compiler->command, run->span.source->text);
    VEC_FOR(option, &run->request->options) text_printf(&text, "%s\n", *option);
    const char *all = text_string(&text);
    for (const char *at = all; (at = strstr(at, "\\\n")); at++)
        if (name_length(at - 1) && name_length(at + 2)) return NULL; /* a name over two lines */
    return strstr(all, "include") || strstr(all, "##") ? NULL : all;
}

static void add_macros(Text *text, const Strings *options) {
    VEC_FOR(option, options) {
        bool defines = string_starts_with(*option, "-D");
        if (!defines && !string_starts_with(*option, "-U")) continue;
        const char *name = *option + 2, *rest = name + strcspn(name, "=\n");
        text_printf(text, "#undef %.*s\n", (int)name_length(name), name);
        const char *value = *rest == '=' ? rest + 1 : "1";
        if (defines)
            text_printf(text, "#define %.*s %.*s\n\n", (int)(rest - name), name,
                        (int)strcspn(value, "\n"), value);
    }
}

const char *builtins_header(const Invocation *run) {
    Text text = {.arena = run->arena};
    const char *version = compiler_flag(run->compiler, "-mcode-object-version=");
    text_printf(&text,
                "#pragma clang system_header\n#define __WAVE_SIZE %u\n#define __CODE_OBJECT %s\n",
                run->mode.wave_size, version ? version : "(__clang_major__ < 18 ? 4 : 5)");
    const char *program = visible_program(run);
    bool has_library = needs_float_library(run->arena, program);
    if (program && has_library)
        program = arena_printf(run->arena, "%s%s", program, float_library(run->arena));
    add_builtins(&text, program);
    if (has_library) add_float_library(&text);
    add_macros(&text, &run->request->options);
    return text_string(&text);
}

static bool is_symbol_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_.$", character));
}

/* _Z3sinDv4_f becomes "sin (vector)". */
static const char *describe_symbol(Arena *arena, const char *symbol) {
    char *name;
    size_t length = string_starts_with(symbol, "_Z") ? strtoul(symbol + 2, &name, 10) : 0;
    if (!length || length > strlen(name)) return symbol;
    const char *codes = name + length;
    return arena_printf(arena, "%.*s%s", (int)length, name,
                        strstr(codes, "Dv")   ? " (vector)"
                        : strstr(codes, "Dh") ? " (half)"
                        : *codes == 'd'       ? " (double)"
                                              : "");
}

const char *builtins_missing(Arena *arena, const char *assembly) {
    static const char mark[] = "rel32@lo";
    if (!strstr(assembly, mark)) return "";
    Map known = {0};
    for (const char *line = assembly; *line; line = string_next_line(line)) {
        size_t length = strcspn(line, ": \t\n");
        if (line[length] == ':') map_put_index(arena, &known, line, length, 0);
    }
    Text names = {.arena = arena};
    for (const char *at = assembly; (at = strstr(at, mark)); at++) {
        const char *end = at;
        while (end > assembly && is_symbol_character(end[-1])) end--; /* gotpc */
        if (end == assembly || *--end != '@') continue;
        const char *start = end;
        while (start > assembly && is_symbol_character(start[-1])) start--;
        if (start == end || map_get_index(&known, start, (size_t)(end - start)) >= 0) continue;
        const char *name =
            describe_symbol(arena, arena_strndup(arena, start, (size_t)(end - start)));
        if (map_get_index(&known, name, strlen(name) + 1) >= 0) continue;
        map_put_index(arena, &known, name, strlen(name) + 1, 0);
        text_printf(&names, "%s%s", names.length ? ", " : "", name);
    }
    return text_string(&names);
}

const char *builtins_find_device_libraries(Arena *arena) {
    const char *const roots[] = {
        getenv("ROCM_PATH"),          "/opt/rocm",  "/usr/lib/x86_64-linux-gnu",
        "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (roots[i] && file_exists(arena_printf(arena, "%s/amdgcn/bitcode/opencl.bc", roots[i])))
            return arena_printf(arena, "%s/amdgcn/bitcode", roots[i]);
    return NULL;
}
