/* Which source line an instruction comes from: .file and .loc, or our own printer's comments. */
#include "base/file.h"
#include "isa/text/read/reader.h"

#include <stdlib.h>

enum { LEAST_FILE_COST = 64 * 1024 };

typedef struct {
    const char *path;
    const Source *source; /* once a .loc has named it */
} DebugFile;

/* ".file" (number folder?)? name */
bool read_file_name(Reader *reader) {
    int64_t number;
    Text first = {.arena = reader->arena}, second = {.arena = reader->arena};
    if (scan_peek(reader) != '"') {
        if (!scan_integer(reader, &number) || !scan_string(reader, &first) ||
            (scan_peek(reader) == '"' && !scan_string(reader, &second)))
            return false;
        DebugFile *file = *map_slot(reader->arena, &reader->files, &number, sizeof number) =
            NEW(reader->arena, DebugFile);
        file->path =
            !second.length ? text_string(&first)
            : second.bytes[0] == '/' || !first.length
                ? text_string(&second)
                : arena_printf(reader->arena, "%s/%s", text_string(&first), text_string(&second));
    }
    scan_to_line_end(reader);
    return true;
}

/* The source is where the compiler found it, or beside the assembly. Without it, lines have no
 * text. So it is once the sources are as long as one file may be, however many are named. */
static const Source *open_debug_file(Reader *reader, const char *path) {
    const char *found =
        file_exists(path) ? path
                          : path_beside(reader->arena, reader->source->name, path_base_name(path));
    if (!file_exists(found) || string_equal(found, "-") ||
        reader->debug_bytes >= MAX_TEXT_FILE_BYTES)
        return source_from_string(reader->arena, path, "");
    const Source *source =
        file_read_source(reader->arena, found, (Span){0}, &(Diag){.arena = reader->arena});
    reader->debug_bytes += source ? source->length + LEAST_FILE_COST : MAX_TEXT_FILE_BYTES / 4;
    return source ? source : source_from_string(reader->arena, path, "");
}

/* ".loc" file line column? ... */
bool read_location(Reader *reader) {
    int64_t number, line, column = 0;
    if (!scan_integer(reader, &number) || !scan_integer_in(reader, 0, UINT32_MAX, &line) ||
        (isdigit((unsigned char)scan_peek(reader)) && !scan_integer(reader, &column)))
        return false;
    DebugFile *file = map_get(&reader->files, &number, sizeof number);
    if (file && !file->source) file->source = open_debug_file(reader, file->path);
    reader->origin = (Origin){0};
    if (file && line)
        reader->origin.span =
            (Span){file->source, (uint32_t)line, (uint16_t)MIN(MAX(column, 1), UINT16_MAX), 1};
    scan_to_line_end(reader);
    return true;
}

/* The printer's comments: "; source: FILE" once, and "; [LINE:COLUMN role #construct]" after an
 * instruction. Any other comment is passed over. */
void read_annotation(Reader *reader) {
    static const char file_mark[] = "; source: ";
    const char *line = reader->source->text + (reader->at - reader->text);
    const char *comment = line + strcspn(line, ";\n");
    if (string_starts_with(comment, file_mark) && comment == line) {
        const char *name = comment + strlen(file_mark);
        reader->origin_file = source_from_string(
            reader->arena, arena_strndup(reader->arena, name, strcspn(name, "\n")), "");
    }
    if (!reader->origin_file) return;
    reader->origin = (Origin){0};
    if (!string_starts_with(comment, "; [")) return;
    char *at;
    uint32_t source_line = (uint32_t)strtoul(comment + 3, &at, 10);
    if (*at != ':') return;
    reader->origin.span =
        (Span){reader->origin_file, source_line, (uint16_t)strtoul(at + 1, &at, 10), 1};
    if (*at++ != ' ') return;
    size_t length = strcspn(at, " ]\n");
    reader->origin.role = role_find(at, length);
    if (string_starts_with(at + length, " #"))
        reader->origin.construct = (uint32_t)strtoul(at + length + 2, NULL, 10);
}
