/* The compiler options that a file may hold. A file from someone else must not steer a compiler:
 * clang reads flags from FILE wherever it meets @FILE, even as the value of -D or -I. */
#include "base/file.h"
#include "cli/compiler/invocation.h"

#include <ctype.h>

const char *path_as_operand(Arena *arena, const char *path) {
    /* A flag, a file of flags, and a folder under the system root. */
    return *path && strchr("-@=", *path) ? arena_printf(arena, "./%s", path) : path;
}

bool compiler_add_option(Arena *arena, Strings *options, char letter, const char *value, Span span,
                         Diag *diag) {
    if (!*value) return diag_error(diag, span, "the option -%c needs a value", letter);
    if (letter == 'I')
        value = path_as_operand(arena,
                                span.source ? path_beside(arena, span.source->name, value) : value);
    else if (!isalpha((unsigned char)*value) && *value != '_')
        return diag_error(diag, span, "-%c takes the name of a macro, not '%s'", letter, value);
    VEC_PUSH(arena, options, arena_printf(arena, "-%c%s", letter, value));
    return true;
}

bool compiler_add_options(Arena *arena, const Options *options, Strings *words, Diag *diag) {
    VEC_FOR(option, &options->given)
        if (string_in_list(option->spec->name, "-D -U -I") &&
            !compiler_add_option(arena, words, option->spec->name[1], option->value, option->span,
                                 diag))
            return false;
    return true;
}
