/* Buffers in files: raw bytes, or numbers as text. */
#include "base/file.h"
#include "cli/case/case.h"

#include <ctype.h>

static bool is_text_file(const char *path) {
    return path_has_extension(path, ".txt") || path_has_extension(path, ".csv") ||
           path_has_extension(path, ".tsv");
}

static bool read_raw(Arena *arena, const char *path, Element element, Span blame, Values *values,
                     Diag *diag) {
    size_t size, each = element_size(element);
    const uint8_t *bytes = file_read(arena, path, MAX_TEXT_FILE_BYTES, &size, blame, diag);
    if (!bytes) return false;
    if (size % each)
        return diag_error(diag, blame,
                          "'%s' has %zu bytes, which is not a whole number of %s values", path,
                          size, element_name(element));
    VEC_RESERVE(arena, values, size / each);
    for (size_t at = 0; at < size; at += each)
        values->items[values->count++] = load_bytes(bytes + at, each);
    return true;
}

static bool read_text(Arena *arena, const Source *source, Element element, Values *values,
                      Diag *diag) {
    static const char separators[] = " \t\n,;";
    for (const char *at = source->text; *(at += strspn(at, separators));) {
        size_t length = strcspn(at, separators);
        const char *word = arena_strndup(arena, at, length);
        uint64_t bits;
        const char *problem = element_parse(element, word, &bits);
        if (problem)
            return diag_error(diag, span_at(source, (size_t)(at - source->text), length),
                              "as a value of type %s, '%s' %s", element_name(element), word,
                              problem);
        VEC_PUSH(arena, values, bits);
        at += length;
    }
    return true;
}

bool data_file_read(Arena *arena, const char *path, Element element, Span blame, Values *values,
                    Diag *diag) {
    if (!is_text_file(path)) return read_raw(arena, path, element, blame, values, diag);
    const Source *source = file_read_source(arena, path, blame, diag);
    return source && read_text(arena, source, element, values, diag);
}

bool data_file_write(const char *path, const Argument *argument, Diag *diag) {
    if (!is_text_file(path)) return file_write(path, argument->bytes, argument->size, diag);
    Text text = {.arena = diag->arena};
    for (size_t i = 0; i < buffer_count(argument); i++) {
        element_add_value(&text, argument->element, buffer_get(argument, i));
        text_add_char(&text, '\n');
    }
    return file_write(path, text_string(&text), text.length, diag);
}
