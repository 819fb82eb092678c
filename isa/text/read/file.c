/* An assembly file, line by line. */
#include "isa/text/read/reader.h"

#include <stdlib.h>

/* Comments become spaces, so that every offset stays as it is in the source. */
static char *blank_comments(Arena *arena, const Source *source, Diag *diag) {
    char *text = arena_strndup(arena, source->text, source->length);
    bool at_line_start = true;
    for (char *at = text; *at;) {
        size_t length = 0;
        if (*at == ';' || (at[0] == '/' && at[1] == '/') || (*at == '#' && at_line_start))
            length = strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end) {
                diag_error(diag, span_at(source, (size_t)(at - text), 2),
                           "this comment never ends");
                return NULL;
            }
            length = (size_t)(end - at) + 2;
        } else if (*at == '\'' && at[1 + strcspn(at + 1, "'\n")] == '\'') {
            at += 1 + strcspn(at + 1, "'");
        } else if (*at == '"') {
            for (at++; *at && *at != '"' && *at != '\n'; at++) at += at[0] == '\\' && at[1];
        }
        if (!length && *at) {
            at_line_start =
                *at == '\n' || *at == ':' || (at_line_start && (*at == ' ' || *at == '\t'));
            at++;
        }
        for (; length; length--, at++)
            if (*at != '\n') *at = ' ';
    }
    return text;
}

static bool find_declared_target(Reader *reader, Mode *mode) {
    const char *directive = strstr(reader->text, ".amdgcn_target");
    const char *name = directive ? strstr(directive, "gfx") : NULL;
    if (!name || name > directive + strcspn(directive, "\n")) return true;
    size_t length = strcspn(name, "\":+\n");
    Span span = span_at(reader->source, (size_t)(name - reader->text), length);
    const Target *declared =
        target_find(arena_strndup(reader->arena, name, length), span, reader->diag);
    if (!declared) return false;
    if (mode->target && mode->target != declared)
        return diag_error(reader->diag, span, "this program is for %s, so it cannot run on %s",
                          declared->name, mode->target->name);
    mode->target = declared;
    return true;
}

static bool find_declared_wave_size(Reader *reader, Mode *mode) {
    static const char directive[] = ".amdhsa_wavefront_size32";
    for (const char *at = reader->text; (at = strstr(at, directive)); at++) {
        unsigned declared = strtol(at + strlen(directive), NULL, 0) ? 32 : 64;
        if (mode->wave_size && mode->wave_size != declared)
            return scan_error(reader, at,
                              "this kernel is for %u-lane waves, so it cannot run on %u lanes",
                              declared, mode->wave_size);
        mode->wave_size = declared;
    }
    return true;
}

/* The printer's comments: "; source: FILE" once, and "; [LINE:COLUMN role #construct]" after an
 * instruction. Any other comment is passed over. */
static void read_annotation(Reader *reader) {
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

bool define_label(Reader *reader, Word name) {
    if (reader->section == SECTION_UNDEFINED) return true;
    Program *program = reader->program;
    uint32_t index = scan_symbol(reader, name);
    Symbol *symbol = &program->symbols.items[index];
    if (symbol->section != SECTION_UNDEFINED)
        return scan_error(reader, name.start, "'%s' is defined twice", symbol->name);
    symbol->section = reader->section;
    symbol->position = (uint32_t)(reader->section == SECTION_TEXT ? program->code.count
                                  : reader->section == SECTION_LDS
                                      ? program->lds_bytes
                                      : section_bytes(program, reader->section)->count);
    if (reader->section == SECTION_TEXT)
        VEC_PUSH(reader->arena, &program->code,
                 {.opcode = OP_label, .line = reader->line, .src = {symbol_operand(index)}});
    return true;
}

/* line = (label ":")* (name "=" expression | directive | instruction)? */
static bool read_line(Reader *reader) {
    read_annotation(reader);
    Word word;
    if (pasted_accept_line(reader, &word)) return !word.length || define_label(reader, word);
    while (!scan_at_line_end(reader)) {
        word = scan_name(reader);
        if (!word.length) return scan_expected(reader, "a label, a directive or an instruction");
        if (scan_accept(reader, ':')) {
            if (!define_label(reader, word)) return false;
            continue;
        }
        if (!(scan_accept(reader, '=') ? read_equate(reader, word)
              : word.start[0] == '.'   ? read_directive(reader, word)
                                       : read_instruction(reader, word)))
            return false;
        return scan_at_line_end(reader) || scan_expected(reader, "the end of the line");
    }
    return true;
}

static void add_snippet(Reader *reader, uint32_t start) {
    Kernel kernel = kernel_new("snippet", start);
    kernel.is_snippet = true;
    kernel.descriptor[AMDHSA_user_sgpr_kernarg_segment_ptr] = 1;
    kernel.descriptor[AMDHSA_group_segment_fixed_size] = MAX_LDS_BYTES;
    kernel.descriptor[AMDHSA_private_segment_fixed_size] = 64 * 1024;
    kernel.descriptor[AMDHSA_float_denorm_mode_32] = 3;
    VEC_PUSH(reader->arena, &reader->program->kernels, kernel);
}

/* `.set name, label` gives a label a second name. The code is made to use the first. */
static void resolve_aliases(Reader *reader) {
    Program *program = reader->program;
    uint32_t *originals = NEW_ARRAY(reader->arena, uint32_t, program->symbols.count);
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        Symbol *symbol = &program->symbols.items[originals[i] = i];
        reader->at = equate_text(reader, (Word){symbol->name, strlen(symbol->name)});
        if (symbol->section != SECTION_UNDEFINED || !reader->at) continue;
        Word name = scan_name(reader);
        int64_t original = map_get_index(&reader->symbols, name.start, name.length);
        if (original <= 0 || !scan_at_line_end(reader)) continue;
        symbol->section = program->symbols.items[originals[i] = (uint32_t)original].section;
        symbol->position = program->symbols.items[original].position;
    }
    VEC_FOR(instruction, &program->code)
        for (Operand *source = instruction->src; source < instruction->src + MAX_SOURCES; source++)
            if (source->kind == OPERAND_SYMBOL) source->index = originals[source->index];
}

static bool check_symbols(Reader *reader) {
    Program *program = reader->program;
    resolve_aliases(reader);
    VEC_FOR(symbol, &program->symbols)
        if (symbol->section == SECTION_UNDEFINED)
            return diag_error(reader->diag, symbol->first_use, "'%s' is not defined", symbol->name);
    VEC_FOR(kernel, &program->kernels) {
        const Symbol *entry = &program->symbols.items[kernel->entry];
        if (entry->section != SECTION_TEXT)
            return diag_error(reader->diag, entry->first_use, "the kernel '%s' is not in the code",
                              entry->name);
    }
    VEC_FOR(instruction, &program->code)
        if (!instruction_is_note(instruction)) return true;
    return diag_error(reader->diag, span_of_file(reader->source), "there are no instructions");
}

Program *assembly_read(Arena *arena, const Source *source, Mode request, Diag *diag) {
    if (source->line_starts.count > MAX_ASSEMBLY_LINES) {
        diag_error(diag, span_of_file(source), "the assembly is longer than the limit of %d lines",
                   MAX_ASSEMBLY_LINES);
        return NULL;
    }
    Reader reader = {
        .arena = arena, .diag = diag, .source = source, .section = SECTION_TEXT, .mode = request};
    reader.at = reader.text = blank_comments(arena, source, diag);
    if (!reader.text || !find_declared_target(&reader, &reader.mode) ||
        !find_declared_wave_size(&reader, &reader.mode) ||
        !mode_complete(&reader.mode, span_of_file(source), diag))
        return NULL;
    Program *program = reader.program = NEW(arena, Program);
    *program = (Program){.mode = reader.mode, .assembly = source};
    reader.mnemonics = opcode_names(arena, reader.mode.target);
    VEC_RESERVE(arena, &program->code, source->line_starts.count + 1);
    Word start = {reader.text, 0}; /* a label with no name, where a snippet starts */
    define_label(&reader, start);
    for (reader.line = 1; *reader.at; reader.line++) {
        if (!read_line(&reader)) return NULL;
        scan_accept(&reader, '\n');
    }
    if (!program->kernels.count) add_snippet(&reader, scan_symbol(&reader, start));
    return read_late_fields(&reader) && pasted_label_branches(&reader) && check_symbols(&reader) &&
                   program_validate(program, diag)
               ? program
               : NULL;
}

Program *assembly_read_listing(Arena *arena, const Source *source, Mode request, Diag *diag) {
    Reader reader = {.arena = arena,
                     .diag = diag,
                     .source = source,
                     .section = SECTION_TEXT,
                     .mode = request,
                     .is_listing = true};
    reader.at = reader.text = blank_comments(arena, source, diag);
    if (!reader.text || !mode_complete(&reader.mode, span_of_file(source), diag)) return NULL;
    Program *program = reader.program = NEW(arena, Program);
    *program = (Program){.mode = reader.mode, .assembly = source};
    reader.mnemonics = opcode_names(arena, reader.mode.target);
    for (reader.line = 1; *reader.at; reader.line++) {
        Word word = scan_word(&reader);
        if (!(word.length ? read_instruction(&reader, word)
                          : scan_expected(&reader, "an instruction")))
            return NULL;
        scan_accept(&reader, '\n');
    }
    return program_validate(program, diag) ? program : NULL;
}
