/* Which directive it is; sections; and the directives that change nothing here. */
#include "isa/text/read/reader.h"

#include <strings.h>

static void enter_section(Reader *reader, Section section) {
    reader->previous_section = reader->section;
    reader->section = section;
}

/* name ("," flags)? ... */
static bool read_section(Reader *reader) {
    static const NamedValue sections[] = {
        {".text", SECTION_TEXT},    {".rodata", SECTION_DATA}, {".data.rel.ro", SECTION_DATA},
        {".data", SECTION_GLOBALS}, {".bss", SECTION_GLOBALS}, {NULL, SECTION_UNDEFINED}};
    Word name = scan_name(reader);
    const NamedValue *named = sections;
    while (named->name && strncasecmp(name.start, named->name, strlen(named->name)) != 0) named++;
    Word flags = scan_accept(reader, ',') && scan_peek(reader) == '"' ? scan_name(reader) : name;
    bool is_code = flags.start != name.start && memchr(flags.start, 'x', flags.length);
    enter_section(reader, is_code ? SECTION_TEXT : named->value);
    scan_to_line_end(reader);
    return true;
}

static bool push_section(Reader *reader) {
    VEC_PUSH(reader->arena, &reader->pushed_sections, reader->previous_section);
    VEC_PUSH(reader->arena, &reader->pushed_sections, reader->section);
    return read_section(reader);
}

static bool pop_section(Reader *reader) {
    Indices *pushed = &reader->pushed_sections;
    if (!pushed->count) return scan_error(reader, reader->at - 1, "no section has been pushed");
    reader->section = pushed->items[--pushed->count];
    reader->previous_section = pushed->items[--pushed->count];
    return true;
}

static bool return_to_section(Reader *reader) {
    enter_section(reader, reader->previous_section);
    return true;
}

/* Moves to the line that holds `last`, and gives the text of the lines between. */
static bool pass_block(Reader *reader, const char *last, Word *contents) {
    const char *end = strstr(reader->at, last);
    if (!end) return scan_error(reader, reader->at - 1, "this block has no %s", last);
    const char *start = reader->at + strcspn(reader->at, "\n") + 1;
    while (reader->at + strcspn(reader->at, "\n") < end) scan_next_line(reader);
    *contents = (Word){start, (size_t)MAX(reader->at - start, 0)};
    scan_to_line_end(reader);
    return true;
}

static bool note_metadata(Reader *reader) {
    MetadataBlock block = {.line = reader->line + 1};
    if (!pass_block(reader, ".end_amdgpu_metadata", &block.text)) return false;
    if (block.text.length) VEC_PUSH(reader->arena, &reader->metadata, block);
    return true;
}

static bool pass_graphics_metadata(Reader *reader) {
    return pass_block(reader, ".end_amdgpu_pal_metadata", &(Word){0});
}

static bool refuse_old_kernel(Reader *reader) {
    scan_error(reader, reader->at - 1,
               "kernels for Mesa, and those of code object version 2, are not supported");
    return diag_help(reader->diag, "compile for amdgcn-amd-amdhsa, or describe the kernel with "
                                   ".amdhsa_kernel");
}

static bool ignore(Reader *reader) {
    scan_to_line_end(reader);
    return true;
}

bool read_directive(Reader *reader, Word directive) {
    static const struct {
        const char *names;
        bool (*read)(Reader *reader);
    } directives[] = {
        {".loc", read_location},
        {".file", read_file_name},
        {SET_DIRECTIVES, read_set},
        {".section", read_section},
        {".pushsection", push_section},
        {".popsection", pop_section},
        {".previous", return_to_section},
        {".amdhsa_kernel", read_descriptor},
        {".amdgpu_metadata", note_metadata},
        {".amdgpu_pal_metadata", pass_graphics_metadata},
        {".amdgpu_hsa_kernel .amd_kernel_code_t .hsa_code_object_version", refuse_old_kernel},
        {".amdgcn_target .amd_amdgpu_isa .amdhsa_code_object_version .globl .global .extern "
         ".protected .hidden .internal .weak .local .type .size .ident .addrsig .addrsig_sym "
         ".prefalign .print .warning",
         ignore},
    };
    LowerCase name = word_in_lower_case(directive);
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (string_in_list(name.text, directives[i].names)) return directives[i].read(reader);
    if (string_starts_with(name.text, ".cfi_")) return ignore(reader);
    if (!string_in_list(name.text, ".text .rodata .data .bss"))
        return read_data_directive(reader, directive, name.text);
    reader->at = directive.start;
    return read_section(reader);
}
