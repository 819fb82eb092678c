/* instruction = mnemonic (operand ("," operand)*)? modifier* */
#include "isa/text/names.h"
#include "isa/text/reader.h"

#include <ctype.h>

enum { LONGEST_MNEMONIC = 63 };

static bool report_unknown(Reader *reader, Word mnemonic, const char *name) {
    for (TargetId id = 0; id < TARGET_COUNT; id++) {
        Map names = opcode_names(reader->arena, target_get(id));
        if (map_get_index(&names, name, strlen(name)) < 0) continue;
        scan_error(reader, mnemonic.start, "%s has no instruction '%s'", reader->mode.target->name,
                   name);
        return diag_help(reader->diag, "%s has it; choose the target with --target",
                         target_get(id)->name);
    }
    Suggestion suggestion = {.word = name};
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (!target_in(reader->mode.target, opcode_info(opcode)->targets) ||
            opcode_info(opcode)->format <= FORMAT_PSEUDO)
            continue;
        Text spelling = {.arena = reader->arena};
        opcode_add_name(&spelling, opcode, reader->mode.target);
        suggestion_offer(&suggestion, text_string(&spelling));
    }
    scan_error(reader, mnemonic.start, "the instruction '%s' is unknown or not supported", name);
    return diag_suggest(reader->diag, &suggestion);
}

static bool read_mnemonic(Reader *reader, Word mnemonic, Instruction *instruction) {
    static const NamedValue suffixes[] = {
        {"_e32", FORM_E32}, {"_e64", FORM_E64}, {"_dpp", FORM_DPP}};
    char name[LONGEST_MNEMONIC + 1] = "";
    for (size_t i = 0; i < MIN(mnemonic.length, LONGEST_MNEMONIC); i++)
        name[i] = (char)tolower((unsigned char)mnemonic.start[i]);
    for (size_t i = 0; i < COUNT_OF(suffixes) && name[0] == 'v' && !instruction->form; i++)
        if (string_ends_with(name, suffixes[i].name)) {
            instruction->form = (uint8_t)suffixes[i].value;
            name[strlen(name) - strlen(suffixes[i].name)] = '\0';
        }
    if (string_starts_with(name, "v_dual_")) {
        instruction->form = FORM_DUAL;
        memmove(name + 2, name + 7, strlen(name + 7) + 1);
    }
    int64_t opcode = map_get_index(&reader->mnemonics, name, strlen(name));
    if (opcode < 0) return report_unknown(reader, mnemonic, name);
    instruction->opcode = (uint16_t)opcode;
    return true;
}

static unsigned count_operands(const char *at) {
    unsigned count = 1;
    for (int depth = 0; *at && *at != '\n' && !string_starts_with(at, "::"); at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        count += *at == ',' && depth == 0;
    }
    return count;
}

/* The assembler lets a short encoding leave out its VCC, and a scalar load its offset. */
static bool may_be_left_out(const Instruction *instruction, Slot slot) {
    Format format = instruction_info(instruction)->format;
    if (format == FORMAT_SMEM) return !slot.is_dst && slot.position == SRC_EXTRA;
    return slot.type == TYPE_MASK && (format == FORMAT_VOPC || format == FORMAT_VOP2) &&
           instruction->form != FORM_E64;
}

static bool read_operands(Reader *reader, Instruction *instruction) {
    unsigned written = count_operands(reader->at);
    Syntax syntax = encoding_syntax(instruction->opcode, reader->mode, true);
    if (written < syntax.count) syntax = encoding_syntax(instruction->opcode, reader->mode, false);
    unsigned optional = 0;
    for (unsigned i = 0; i < syntax.count; i++)
        optional += may_be_left_out(instruction, syntax.slots[i]);
    bool is_first = true;
    for (unsigned i = 0; i < syntax.count; i++) {
        Slot slot = syntax.slots[i];
        Operand *operand =
            slot.is_dst ? &instruction->dst[slot.position] : &instruction->src[slot.position];
        if (written + optional == syntax.count && may_be_left_out(instruction, slot)) {
            *operand = slot.type == TYPE_MASK ? sgpr(REG_VCC, slot.dwords) : constant(0);
            continue;
        }
        if (scan_at_line_end(reader))
            return scan_error(reader, reader->at, "too few operands: this instruction takes %u",
                              syntax.count);
        if ((!is_first && !scan_expect(reader, ',')) || !read_operand(reader, slot, operand))
            return false;
        is_first = false;
    }
    if (opcode_has(instruction->opcode, C_IS_DST)) instruction->src[2] = instruction->dst[0];
    return scan_peek(reader) != ',' ||
           scan_error(reader, reader->at, "too many operands: this instruction takes %u",
                      syntax.count);
}

static bool read_quad_perm(Reader *reader, Modifiers *modifiers) {
    if (!scan_expect(reader, ':')) return false;
    for (unsigned lane = 0; lane < 4; lane++) {
        int64_t from;
        if (!scan_expect(reader, lane ? ',' : '[') || !scan_integer_in(reader, 0, 3, &from))
            return false;
        modifiers->dpp_control |= (uint16_t)(from << 2 * lane);
    }
    return scan_expect(reader, ']');
}

static bool read_dpp_control(Reader *reader, Word name, Modifiers *modifiers) {
    if (word_is(name, "quad_perm")) return read_quad_perm(reader, modifiers);
    int64_t amount;
    if (!scan_expect(reader, ':') || !scan_integer(reader, &amount)) return false;
    for (const NamedDppControl *named = named_dpp_controls; named->name; named++)
        if (word_is(name, named->name) && amount >= named->least && amount <= named->most &&
            target_in(reader->mode.target, named->targets)) {
            modifiers->dpp_control = (uint16_t)(named->first + amount);
            return true;
        }
    return scan_error(reader, name.start, "%s has no such DPP control", reader->mode.target->name);
}

static bool is_dpp_control(Word name) {
    for (const NamedDppControl *named = named_dpp_controls; named->name; named++)
        if (word_is(name, named->name)) return true;
    return word_is(name, "quad_perm");
}

static bool read_modifier(Reader *reader, Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    Modifiers *modifiers = &instruction->modifiers;
    Word name = scan_word(reader);
    int64_t value = 1;
    if (!name.length) return scan_expected(reader, "the end of the line");
    if (info->access && word_is(name, "offset")) {
        if (!scan_expect(reader, ':') || !scan_integer_in(reader, INT32_MIN, INT32_MAX, &value))
            return false;
        modifiers->offset = (int32_t)value;
        return true;
    }
    if (format_is_valu(info->format) && is_dpp_control(name)) {
        instruction->form = FORM_DPP;
        modifiers->row_mask = modifiers->bank_mask = 15;
        return read_dpp_control(reader, name, modifiers);
    }
    for (const NamedModifier *named = named_modifiers; named->name; named++) {
        if (!word_is(name, named->name) || !(named->formats >> info->format & 1) ||
            (named->needs_dpp && instruction->form != FORM_DPP))
            continue;
        if (named->most &&
            (!scan_expect(reader, ':') || !scan_integer_in(reader, 0, named->most, &value)))
            return false;
        /* For historical reasons, bound_ctrl:0 and bound_ctrl:1 both set the bit. */
        ((uint8_t *)modifiers)[named->field] = word_is(name, "bound_ctrl") ? 1 : (uint8_t)value;
        return true;
    }
    return scan_error(reader, name.start, "'%.*s' is not a supported modifier of this instruction",
                      (int)name.length, name.start);
}

bool read_instruction(Reader *reader, Word mnemonic) {
    Instruction instruction = {.line = reader->line, .origin = reader->origin};
    if (reader->section != SECTION_TEXT)
        return scan_error(reader, mnemonic.start, "an instruction must be in the .text section");
    if (!read_mnemonic(reader, mnemonic, &instruction) || !read_operands(reader, &instruction))
        return false;
    if (instruction.form == FORM_DUAL) {
        Instruction second = {.line = reader->line, .origin = reader->origin};
        if (!scan_expect(reader, ':') || !scan_expect(reader, ':') ||
            !read_mnemonic(reader, scan_word(reader), &second) || !read_operands(reader, &second))
            return false;
        instruction.dual = arena_copy(reader->arena, &second, sizeof second);
    }
    while (!scan_at_line_end(reader))
        if (!read_modifier(reader, &instruction)) return false;
    VEC_PUSH(reader->arena, &reader->program->code, instruction);
    return true;
}
