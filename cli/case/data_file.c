/* Buffers in files: raw bytes, or numbers as text. */
#include "base/file.h"
#include "cli/case/case.h"

static bool is_text_file(const char *path) {
    return path_has_extension(path, ".txt") || path_has_extension(path, ".csv") ||
           path_has_extension(path, ".tsv");
}

static bool read_raw(Arena *arena, const char *path, Span blame, Values *values, Diag *diag) {
    size_t size, each = element_size(values->element);
    values->bytes = file_read(arena, path, MAX_BUFFER_BYTES, &size, blame, diag);
    if (!values->bytes) return false;
    values->count = values->capacity = size / each;
    bool is_named_raw = path_has_extension(path, ".bin") || path_has_extension(path, ".raw");
    if (!is_named_raw && size &&
        strspn((char *)values->bytes, "0123456789+-.eE,; \t\r\n") == size) {
        diag_error(diag, blame, "'%s' looks like numbers as text, but is not named so", path);
        return diag_help(diag, "name it .txt or .csv for text, or .bin for raw bytes");
    }
    return size % each == 0 ||
           diag_error(diag, blame, "'%s' has %zu bytes, which is not a whole number of %s values",
                      path, size, element_name(values->element));
}

bool data_file_read(Arena *arena, const char *path, Span blame, Values *values, Diag *diag) {
    if (!is_text_file(path)) return read_raw(arena, path, blame, values, diag);
    const Source *source = file_read_source(arena, path, blame, diag);
    return source && data_text_read(arena, source, values, diag);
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
