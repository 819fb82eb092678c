/* What llvm-objdump and Compiler Explorer print that an assembler would not take. */
#include "isa/text/read/reader.h"

#include <stdlib.h>

enum { WIDEST_GAP = 4096 };

static bool line_holds(const char *line, size_t length, const char *text) {
    for (size_t i = 0; i < length; i++)
        if (line[i] == *text && string_starts_with(line + i, text)) return true;
    return false;
}

/* objdump leaves out the zeros between functions, which a call's distance counts. */
static void pad_to(Reader *reader, uint64_t address) {
    Instructions *code = &reader->program->code;
    if (!reader->next_address || address - reader->next_address > WIDEST_GAP ||
        !opcode_has(VEC_LAST(code).opcode, NEVER_FALLS_THROUGH | IS_HINT) ||
        code->count > MAX_ASSEMBLY_LINES)
        return;
    for (; reader->next_address < address; reader->next_address += 4)
        VEC_PUSH(reader->arena, code,
                 {.opcode = OP_s_nop, .line = reader->line, .src = {constant(0)}});
}

bool pasted_accept_line(Reader *reader, Word *label) {
    scan_peek(reader);
    const char *line = reader->at, *name = line + strspn(line, HEX_DIGITS);
    size_t length = strcspn(line, "\n");
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t')) length--;
    *label = (Word){0};
    name += *name == ' ';
    if (length > 3 && *name == '<' && string_starts_with(line + length - 2, ">:")) {
        if (name > line) pad_to(reader, strtoull(line, NULL, 16));
        *label = (Word){name + 1, (size_t)(line + length - 3 - name)};
    } else if (length && *line != '"' && line[length - 1] == ':' && memchr(line, '(', length))
        *label = (Word){line, length - 1};
    else if (!string_starts_with(line, "Disassembly of section ") &&
             !(length == 3 && string_starts_with(line, "...")) &&
             !(memchr(line, ':', length) && line_holds(line, length, "file format elf64-amdgpu")))
        return false;
    scan_to_line_end(reader);
    return true;
}

void pasted_read_encoding(Reader *reader, const char *start, Instruction *instruction) {
    const char *line = reader->source->text + (start - reader->text),
               *at = line + strcspn(line, "/\n");
    if (!string_starts_with(at, "// ") || strspn(at + 3, HEX_DIGITS) != 12 || at[15] != ':') return;
    uint64_t address = strtoull(at + 3, NULL, 16);
    unsigned size = 0;
    for (at += 16; *at == ' ' && strspn(at + 1, HEX_DIGITS) == 8; at += 9) size += 4;
    reader->next_address = address + size;
    /* A literal may be printed as the inline constant of the same value. */
    for (unsigned i = MAX_SOURCES; i-- && encoding_size(instruction, reader->mode) < size;)
        instruction->src[i].is_literal |= instruction->src[i].kind == OPERAND_CONSTANT;
}

static bool has_numeric_target(const Instruction *instruction) {
    const Operand *target = instruction_branch_target(instruction);
    return target && target->kind == OPERAND_CONSTANT;
}

bool pasted_label_branches(Reader *reader) {
    Program *program = reader->program;
    bool any = false;
    uint32_t size = 0, at = 0; /* in dwords */
    VEC_FOR(instruction, &program->code) any |= has_numeric_target(instruction);
    if (!any) return true;
    VEC_FOR(instruction, &program->code) size += encoding_size(instruction, reader->mode) / 4;
    bool *is_start = NEW_ARRAY(reader->arena, bool, size + 1);
    uint32_t *labels = NEW_ARRAY(reader->arena, uint32_t, size + 1); /* symbol 0 is the start */
    VEC_FOR(instruction, &program->code)
        is_start[at += encoding_size(instruction, reader->mode) / 4] = true;
    is_start[at = 0] = true;
    VEC_FOR(instruction, &program->code) {
        at += encoding_size(instruction, reader->mode) / 4;
        if (!has_numeric_target(instruction)) continue;
        int64_t target = (int64_t)at + (int16_t)instruction->src[0].value;
        if (target < 0 || target > size || !is_start[target])
            return diag_error(reader->diag, program_span(program, instruction),
                              "this branch does not lead to the start of an instruction");
        if (!labels[target])
            labels[target] =
                program_add_symbol(reader->arena, program,
                                   arena_printf(reader->arena, ".Lat_%x", 4 * (unsigned)target));
        instruction->src[0] = symbol_operand(labels[target]);
    }
    Instructions code = {0};
    at = 0;
    for (size_t i = 0; i <= program->code.count; i++) {
        const Instruction *instruction = &program->code.items[MIN(i, program->code.count - 1)];
        if (labels[at])
            VEC_PUSH(reader->arena, &code,
                     {.opcode = OP_label,
                      .line = instruction->line,
                      .src = {symbol_operand(labels[at])}});
        labels[at] = 0;
        if (i == program->code.count) break;
        VEC_PUSH(reader->arena, &code, *instruction);
        at += encoding_size(instruction, reader->mode) / 4;
    }
    program->code = code;
    program_locate_labels(program);
    return true;
}
