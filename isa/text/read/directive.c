/* Sections, source lines, kernel descriptors, and the directives that change nothing here. */
#include "base/file.h"
#include "isa/text/read/reader.h"

static bool read_section(Reader *reader) {
    static const NamedValue sections[] = {
        {".text", SECTION_TEXT},    {".rodata", SECTION_DATA}, {".data.rel.ro", SECTION_DATA},
        {".data", SECTION_GLOBALS}, {".bss", SECTION_GLOBALS}, {NULL, SECTION_UNDEFINED}};
    Word name = scan_name(reader);
    const NamedValue *named = sections;
    while (named->name && !string_starts_with(name.start, named->name)) named++;
    reader->section = named->value;
    scan_to_line_end(reader);
    return true;
}

typedef struct {
    const char *path;
    const Source *source; /* once a .loc has named it */
} DebugFile;

/* ".file" (number folder?)? name */
static bool read_file_name(Reader *reader) {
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
 * text. */
static const Source *open_debug_file(Reader *reader, const char *path) {
    const char *found =
        file_exists(path) ? path
                          : path_beside(reader->arena, reader->source->name, path_base_name(path));
    Diag ignored = {.arena = reader->arena};
    const Source *source = file_exists(found) && !string_equal(found, "-")
                               ? file_read_source(reader->arena, found, (Span){0}, &ignored)
                               : NULL;
    return source ? source : source_from_string(reader->arena, path, "");
}

/* ".loc" file line column? ... */
static bool read_location(Reader *reader) {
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

static void next_line(Reader *reader) {
    scan_to_line_end(reader);
    if (!*reader->at) return;
    reader->at++;
    reader->line++;
}

static bool read_descriptor_field(Reader *reader, Kernel *kernel) {
    Word name = scan_word(reader);
    for (DescriptorField field = 0; field < DESCRIPTOR_FIELD_COUNT; field++) {
        if (!word_is(name, descriptor_field(field)->name)) continue;
        int64_t value;
        if (!target_in(reader->mode.target, descriptor_field(field)->targets))
            return scan_error(reader, name.start, "%s has no %s", reader->mode.target->name,
                              descriptor_field(field)->name);
        const char *text = reader->at;
        bool is_known;
        if (!scan_integer_if_known(reader, &value, &is_known)) return false;
        if (is_known && value >= 0 && value <= UINT32_MAX)
            kernel->descriptor[field] = (uint32_t)value;
        /* The size to prefetch may depend on the length of the code, and changes no result. */
        else if (field != AMDHSA_inst_pref_size)
            VEC_PUSH(reader->arena, &reader->late_fields,
                     {reader->program->kernels.count, field, text});
        return scan_at_line_end(reader) || scan_expected(reader, "the end of the line");
    }
    reader->at = name.start;
    return scan_expected(reader, "a known .amdhsa_ directive or .end_amdhsa_kernel");
}

static bool read_descriptor(Reader *reader) {
    Word name = scan_name(reader);
    if (!name.length) return scan_expected(reader, "the kernel's name");
    Kernel kernel = kernel_new(arena_strndup(reader->arena, name.start, name.length),
                               scan_symbol(reader, name));
    for (next_line(reader); !scan_accept_word(reader, ".end_amdhsa_kernel"); next_line(reader)) {
        if (!scan_peek(reader))
            return scan_error(reader, name.start, "this descriptor has no .end_amdhsa_kernel");
        if (!scan_at_line_end(reader) && !read_descriptor_field(reader, &kernel)) return false;
    }
    VEC_PUSH(reader->arena, &reader->program->kernels, kernel);
    return true;
}

static bool read_metadata_block(Reader *reader, Word directive) {
    const char *end = strstr(reader->at, ".end_amdgpu_metadata");
    if (!end) return scan_error(reader, directive.start, "this block has no .end_amdgpu_metadata");
    next_line(reader);
    if (reader->at < end && !read_metadata(reader, end)) return false;
    while (reader->at + strcspn(reader->at, "\n") < end) next_line(reader);
    scan_to_line_end(reader);
    return true;
}

bool read_late_fields(Reader *reader) {
    VEC_FOR(late, &reader->late_fields) {
        int64_t value;
        reader->at = late->text;
        if (!scan_integer_in(reader, 0, UINT32_MAX, &value)) return false;
        reader->program->kernels.items[late->kernel].descriptor[late->field] = (uint32_t)value;
    }
    return true;
}

static bool read_set(Reader *reader) {
    Word name = scan_name(reader);
    return name.length ? scan_expect(reader, ',') && read_equate(reader, name)
                       : scan_expected(reader, "a name");
}

bool read_directive(Reader *reader, Word directive) {
    static const char ignored[] = ".amdgcn_target .amdhsa_code_object_version .globl .global "
                                  ".protected .hidden .internal .weak .local .type .size "
                                  ".ident .addrsig .addrsig_sym .prefalign";
    const char *name = arena_strndup(reader->arena, directive.start, directive.length);
    if (string_in_list(name, ".text .rodata .data .bss")) reader->at = directive.start;
    if (string_in_list(name, ".text .rodata .data .bss .section")) return read_section(reader);
    if (string_equal(name, ".amdhsa_kernel")) return read_descriptor(reader);
    if (string_equal(name, ".amdgpu_metadata")) return read_metadata_block(reader, directive);
    if (string_in_list(name, ".set .equ")) return read_set(reader);
    if (string_equal(name, ".file")) return read_file_name(reader);
    if (string_equal(name, ".loc")) return read_location(reader);
    if (!string_in_list(name, ignored) && !string_starts_with(name, ".cfi_"))
        return read_data_directive(reader, directive, name);
    scan_to_line_end(reader);
    return true;
}
