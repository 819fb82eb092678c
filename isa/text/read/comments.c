#include "isa/text/read/reader.h"

static bool ends_statement(const char *at) {
    at += strspn(at, " \t");
    return !*at || *at == '\n' || *at == ';' || string_starts_with(at, "//") ||
           string_starts_with(at, "/*");
}

/* Of a string or a character, in which nothing starts a comment. The metadata's YAML puts whole
 * strings in single quotes. */
static size_t quoted_length(const char *start) {
    const char *at = start + 1;
    if (*start == '"') {
        while (*at && *at != '"' && *at != '\n')
            at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
        return (size_t)(at - start) + (*at == '"');
    }
    size_t length = character_constant(start, &(char){0}), between = strcspn(at, "'\n");
    return length ? length : at[between] == '\'' ? between + 2 : 1;
}

char *blank_comments(Arena *arena, const Source *source, bool *joined_lines, Diag *diag) {
    char *text = arena_strndup(arena, source->text, source->length);
    bool is_in_statement = false;
    for (char *at = text; *at;) {
        const char *end = at;
        bool joins = false;
        if (*at == ';' || (at[0] == '/' && at[1] == '/') || (*at == '#' && !is_in_statement))
            end += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*') {
            if (!(end = strstr(at + 2, "*/"))) {
                diag_error(diag, span_at(source, (size_t)(at - text), 2),
                           "this comment never ends");
                return NULL;
            }
            end += strlen("*/");
            joins = is_in_statement && !ends_statement(end);
        } else {
            if (*at != ' ' && *at != '\t') is_in_statement = *at != '\n' && *at != ':';
            at += *at == '"' || *at == '\'' ? quoted_length(at) : 1;
        }
        for (; at < end; at++) {
            if (*at == '\n' && joins) *joined_lines = true;
            if (*at != '\n' || joins) *at = ' ';
            else is_in_statement = false;
        }
    }
    return text;
}

/* A comment that never ends can only have been put together by a macro, and is no comment. */
const char *assembly_without_comments(Arena *arena, const Source *assembly) {
    const char *text = blank_comments(arena, assembly, &(bool){false}, &(Diag){.arena = arena});
    return text ? text : assembly->text;
}
