/* Where clang gets OpenCL's built-in functions: our header, or AMD's device libraries. */
#include "base/file.h"
#include "base/map.h"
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

/* The float library is the one that our own front end uses. Its functions get other names here,
 * and then the mangled ones, as builtins.cl explains. */
static void add_float_library(Text *text) {
    const char *library = (const char *)clang_library_source;
    Text after = {.arena = text->arena};
    Signature s;
    for (const char *line = library; line; line = strchr(line, '\n'), line += line != NULL) {
        if (!read_signature(text->arena, line, &s)) continue;
        text_printf(text, "#define %s __library_%s\n", s.name, s.name);
        text_printf(&after, "#undef %s\n__DEFINE(%s, %zu, %s, %s, %s, __library_%s(%s)\n", s.name,
                    s.result, strlen(s.name), s.name, s.codes, s.parameters, s.name, s.arguments);
    }
    for (const char *line = library; *line;) {
        size_t length = strcspn(line, "\n");
        const char *open = memchr(line, '(', length);
        if (isalpha((unsigned char)*line) && open && !memchr(line, '=', (size_t)(open - line)))
            text_add(text, "__attribute__((internal_linkage)) __INLINED ");
        length += line[length] == '\n';
        text_append(text, line, length);
        line += length;
    }
    text_add(text, text_string(&after));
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
    text_add(&text, (const char *)clang_builtins_source);
    add_float_library(&text);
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
    for (const char *line = assembly; line; line = strchr(line, '\n'), line += line != NULL) {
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
