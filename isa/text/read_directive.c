/* Sections, data, kernel descriptors, and the directives that change nothing here. */
#include "base/bits.h"
#include "isa/text/reader.h"

enum { MAX_DATA_BYTES = 64 << 20 };

static bool read_section(Reader *reader) {
    scan_accept(reader, '"');
    Word name = scan_word(reader);
    bool is_data =
        string_starts_with(name.start, ".rodata") || string_starts_with(name.start, ".data");
    reader->section = string_starts_with(name.start, ".text") ? SECTION_TEXT
                      : is_data                               ? SECTION_DATA
                                                              : SECTION_UNDEFINED;
    scan_to_line_end(reader);
    return true;
}

/* `bytes` may be NULL for zeros. */
static bool add_data(Reader *reader, const void *bytes, uint64_t size) {
    Program *program = reader->program;
    if (reader->section == SECTION_TEXT)
        return scan_error(reader, reader->at, "data among the instructions is not supported");
    if (size > MAX_DATA_BYTES - program->data.count)
        return scan_error(reader, reader->at,
                          "the constant data is larger than the limit of %d MiB",
                          MAX_DATA_BYTES >> 20);
    VEC_RESERVE(reader->arena, &program->data, program->data.count + size);
    if (bytes) memcpy(program->data.items + program->data.count, bytes, size);
    program->data.count += size;
    return true;
}

static bool read_numbers(Reader *reader, unsigned size) {
    do {
        int64_t value;
        bool valid = size == 8 ? scan_integer(reader, &value)
                               : scan_integer_in(reader, -(INT64_C(1) << (8 * size - 1)),
                                                 (int64_t)low_bits(8 * size), &value);
        if (!valid || !add_data(reader, &value, size)) return false;
    } while (scan_accept(reader, ','));
    return true;
}

static bool read_text(Reader *reader, bool terminated) {
    Text contents = {.arena = reader->arena};
    return scan_string(reader, &contents) &&
           add_data(reader, text_string(&contents), contents.length + terminated);
}

static bool read_alignment(Reader *reader) {
    int64_t power;
    if (!scan_integer_in(reader, 0, 16, &power)) return false;
    scan_to_line_end(reader);
    size_t size = reader->program->data.count;
    return reader->section != SECTION_DATA ||
           add_data(reader, NULL, align_up(size, UINT64_C(1) << power) - size);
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
        if (!scan_integer_in(reader, 0, UINT32_MAX, &value)) return false;
        kernel->descriptor[field] = (uint32_t)value;
        return scan_at_line_end(reader) || scan_expected(reader, "the end of the line");
    }
    reader->at = name.start;
    return scan_expected(reader, "a known .amdhsa_ directive or .end_amdhsa_kernel");
}

static bool read_descriptor(Reader *reader) {
    Word name = scan_word(reader);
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

bool read_directive(Reader *reader, Word directive) {
    static const char ignored[] = ".amdgcn_target .amdhsa_code_object_version .globl .global "
                                  ".protected .hidden .weak .local .type .size "
                                  ".ident .file .addrsig .addrsig_sym .p2alignl .fill";
    static const struct {
        const char *names;
        unsigned size;
    } numbers[] = {
        {".byte", 1}, {".short .hword .2byte", 2}, {".long .int .4byte", 4}, {".quad .8byte", 8}};

    const char *name = arena_strndup(reader->arena, directive.start, directive.length);
    if (string_in_list(name, ".text .rodata .data")) reader->at = directive.start;
    if (string_in_list(name, ".text .rodata .data .section")) return read_section(reader);
    if (string_equal(name, ".amdhsa_kernel")) return read_descriptor(reader);
    if (string_equal(name, ".amdgpu_metadata")) return read_metadata_block(reader, directive);
    if (reader->section == SECTION_UNDEFINED || string_in_list(name, ignored)) {
        scan_to_line_end(reader);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (string_in_list(name, numbers[i].names)) return read_numbers(reader, numbers[i].size);
    if (string_in_list(name, ".ascii .asciz"))
        return read_text(reader, string_equal(name, ".asciz"));
    if (string_equal(name, ".p2align")) return read_alignment(reader);
    int64_t size;
    if (string_equal(name, ".zero"))
        return scan_integer_in(reader, 0, INT64_MAX, &size) &&
               add_data(reader, NULL, (uint64_t)size);
    return scan_error(reader, directive.start, "the directive '%s' is not supported", name);
}
