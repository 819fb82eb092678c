#include "viz/lessons.h"

#include <stdlib.h>

/* Made by cmake/viz.cmake: for each file "@@ PATH\n" and its text. A lesson's two files are
 * adjacent, before.cl first. */
extern const unsigned char lesson_bundle[];

/* A field goes on over the lines that start with "//" and three spaces. */
static const char *read_field(Arena *arena, const Source *kernel, const char *name) {
    static const char continuation[] = "\n//   ";
    const char *mark = arena_printf(arena, "// %s: ", name), *at = strstr(kernel->text, mark);
    Text text = {.arena = arena};
    for (at = at ? at + strlen(mark) : NULL; at;) {
        size_t length = strcspn(at, "\n");
        text_append(&text, at, length);
        at = string_starts_with(at + length, continuation) ? at + length + strlen(continuation)
                                                           : NULL;
        if (at) text_add_char(&text, ' ');
    }
    return text_string(&text);
}

static const Source *read_kernel(Arena *arena, const char **at) {
    const char *name = *at + strlen("@@ "), *text = strchr(name, '\n') + 1,
               *end = strstr(text, "@@ ");
    *at = end ? end : text + strlen(text);
    return source_from_bytes(arena, arena_strndup(arena, name, (size_t)(text - name) - 1), text,
                             (size_t)(*at - text));
}

Lessons lessons_load(Arena *arena) {
    Lessons lessons = {0};
    for (const char *at = (const char *)lesson_bundle; *at;) {
        const Source *before = read_kernel(arena, &at), *after = read_kernel(arena, &at);
        VEC_PUSH(arena, &lessons,
                 {(unsigned)lessons.count + 1,
                  read_field(arena, before, "Lesson"),
                  read_field(arena, before, "Question"),
                  read_field(arena, before, "Answer"),
                  read_field(arena, after, "Fix"),
                  {before, after},
                  {(unsigned)strtoul(read_field(arena, before, "Follow"), NULL, 10),
                   (unsigned)strtoul(read_field(arena, after, "Follow"), NULL, 10)}});
    }
    return lessons;
}

uint32_t lesson_first_line(const Source *kernel) {
    uint32_t line = 1;
    for (size_t length; line < kernel->line_starts.count; line++) {
        const char *text = source_line(kernel, line, &length);
        if (length && !string_starts_with(text, "//")) break;
    }
    return line;
}
