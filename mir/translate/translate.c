/* One function, from its text to a Program. */
#include "mir/translate/translator.h"

#include <assert.h>

bool mir_refuse(Translator *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(t->diag, t->instruction ? t->instruction->span : span_of_file(t->file->source),
                format, arguments);
    va_end(arguments);
    return false;
}

bool has_operands(Translator *t, size_t count) {
    size_t given = t->instruction->operands.count;
    return given == count ||
           mir_refuse(
               t, "%s with %zu operand%s is a layout that wavesim does not know; it expects %zu",
               t->instruction->opcode, given, plural(given), count);
}

void append(Translator *t, Instruction instruction) {
    instruction.line = t->line;
    instruction.origin = t->origin;
    VEC_PUSH(t->arena, &t->program->code, instruction);
}

void append_op(Translator *t, Opcode opcode, Operand dst, Operand a, Operand b) {
    append(t, (Instruction){.opcode = (uint16_t)opcode, .dst = {dst}, .src = {a, b}});
}

void append_mask_op(Translator *t, Opcode b32, Operand dst, Operand a, Operand b) {
    assert(string_ends_with(opcode_info(b32 + 1)->name, "_b64"));
    if (dst.kind != OPERAND_SGPR) mir_refuse(t, "the result must be a register");
    append_op(t, b32 + (t->mode.wave_size == 64), dst, a, b);
}

static unsigned register_bits(const Translator *t, const MirOperand *operand) {
    if (operand->kind == MIR_PHYSICAL) return 32U * physical_place(operand->name).operand.dwords;
    if (operand->kind != MIR_VIRTUAL || *operand->subregister) return 0;
    const char *name =
        t->function.virtuals
            .items[map_get_index(&t->function.virtual_index, operand->name, strlen(operand->name))]
            .register_class;
    return name ? class_bits(name, &(OperandKind){0}) : 0;
}

/* The width of the first lane mask, or 0. Implicit operands may name the pair in either size. */
static unsigned evident_wave_size(const Translator *t) {
    VEC_FOR(block, &t->function.blocks)
        VEC_FOR(instruction, &block->code) {
            const char *opcode = instruction->opcode;
            bool makes_mask =
                string_in_list(opcode, "SI_IF SI_ELSE SI_IF_BREAK SI_LOOP SI_END_CF") ||
                strstr(opcode, "_SAVEEXEC_") ||
                (string_starts_with(opcode, "V_CMP_") && instruction->result_count);
            VEC_FOR(operand, &instruction->operands) {
                bool is_mask = makes_mask && operand == instruction->operands.items;
                unsigned bits = register_bits(t, operand);
                if ((is_mask ||
                     (operand->kind == MIR_PHYSICAL && string_equal(operand->name, "exec"))) &&
                    (bits == 32 || bits == 64))
                    return bits;
            }
            if (string_starts_with(opcode, "V_CNDMASK_B32_e64") &&
                instruction->operands.count == 6 &&
                register_bits(t, &VEC_LAST(&instruction->operands)) >= 32)
                return MIN(register_bits(t, &VEC_LAST(&instruction->operands)), 64);
            if (string_ends_with(opcode, "_e64") && instruction->result_count == 2 &&
                !string_starts_with(instruction->operands.items[1].name, "sgpr_null") &&
                register_bits(t, &instruction->operands.items[1]) >= 32)
                return MIN(register_bits(t, &instruction->operands.items[1]), 64);
            VEC_FOR(operand, &instruction->implicit)
                if (string_equal(operand->name, "vcc_lo") && string_starts_with(opcode, "V_"))
                    return 32;
        }
    return 0;
}

static bool settle_mode(Translator *t) {
    Span span = {t->file->source, t->dump->first_line, 1, 1};
    const Program *assembly = t->options->assembly;
    t->mode = assembly ? assembly->mode : t->options->mode;
    if (!mir_declared_mode(t->file, t->dump, &t->mode, t->diag)) return false;
    unsigned evident = evident_wave_size(t);
    if (evident && t->mode.wave_size && evident != t->mode.wave_size)
        return diag_error(t->diag, span,
                          "this function is for %u-lane waves, so it cannot run on %u lanes",
                          evident, t->mode.wave_size);
    if (evident) t->mode.wave_size = evident;
    return mode_complete(&t->mode, span, t->diag);
}

static void note_written(Translator *t, const MirInstruction *instruction,
                         const MirOperand *operand) {
    if (!operand->is_def) return;
    if (operand->kind == MIR_VIRTUAL) {
        const MirInstruction **first = &t->definitions[map_get_index(
            &t->function.virtual_index, operand->name, strlen(operand->name))];
        if (!*first) *first = instruction;
    } else if (operand->kind == MIR_PHYSICAL) {
        Operand written = physical_place(operand->name).operand;
        for (unsigned i = 0;
             written.kind == OPERAND_SGPR && i < written.dwords && written.index + i < REG_SCC; i++)
            t->is_written[written.index + i] = true;
    }
}

static void survey(Translator *t) {
    t->adds_waits = t->options->adds_waits;
    VEC_FOR(block, &t->function.blocks)
        VEC_FOR(instruction, &block->code) {
            VEC_FOR(operand, &instruction->operands) note_written(t, instruction, operand);
            t->adds_waits &= !string_equal(instruction->opcode, "S_WAITCNT");
        }
}

/* Before prologepilog, objects go in order, as it will place them. After it, the code has their
 * offsets, and only the size matters. */
static void lay_out_frame(Translator *t) {
    uint64_t end = 0, placed_end = mir_number_field(t->header, "stackSize", 0);
    VEC_FOR(object, &t->function.stack) {
        if (object->is_spill_lane || !object->size) continue;
        end = MIN(align_up(end, MAX(object->alignment, 1)), MAX_SCRATCH_BYTES);
        map_put_index(t->arena, &t->frame_offsets, &object->number, sizeof object->number,
                      (uint32_t)end);
        end += object->size;
        placed_end = MAX(placed_end,
                         (uint64_t)MIN(MAX(object->offset, 0), MAX_SCRATCH_BYTES) + object->size);
    }
    t->frame_bytes = (uint32_t)MIN(align_up(MAX(end, placed_end), 4), MAX_SCRATCH_BYTES + 1);
}

static uint32_t shown_number(const Translator *t, uint32_t index) {
    return t->options->renumbers ? index : t->function.blocks.items[index].number;
}

static void describe_block(Translator *t, uint32_t index) {
    const MirBasicBlock *block = &t->function.blocks.items[index];
    MirBlock described = {shown_number(t, index), (uint32_t)t->program->code.count, {0}};
    Indices numbers = {0};
    VEC_FOR(number, &block->successors) VEC_PUSH(t->arena, &numbers, *number);
    VEC_FOR(instruction, &block->code)
        VEC_FOR(operand, &instruction->operands)
            if (operand->kind == MIR_BLOCK && !string_equal(instruction->opcode, "PHI"))
                VEC_PUSH(t->arena, &numbers, (uint32_t)operand->value);
    bool falls_through = !block->code.count || !string_in_list(VEC_LAST(&block->code).opcode,
                                                               "S_BRANCH S_ENDPGM SI_RETURN");
    if (falls_through && index + 1 < t->function.blocks.count)
        VEC_PUSH(t->arena, &numbers, block[1].number);
    VEC_FOR(number, &numbers) {
        int64_t successor = map_get_index(&t->function.block_index, number, sizeof *number);
        if (successor >= 0)
            VEC_PUSH(t->arena, &described.successors, shown_number(t, (uint32_t)successor));
    }
    VEC_PUSH(t->arena, &t->result->blocks, described);
}

/* What the last block leaves behind, where no terminator says what is live. */
static void note_results(Translator *t) {
    enum { MOST_RESULTS = 512 };
    const MirBasicBlock *block = &VEC_LAST(&t->function.blocks);
    if (block->code.count &&
        string_in_list(VEC_LAST(&block->code).opcode, "S_ENDPGM S_BRANCH SI_RETURN"))
        return;
    bool is_hidden[2][VGPR_COUNT] = {0}; /* read or written later */
    for (size_t i = block->code.count; i-- && t->result->results.count < MOST_RESULTS;) {
        const MirInstruction *instruction = &block->code.items[i];
        for (size_t j = 0; j < instruction->operands.count + instruction->implicit.count; j++) {
            bool is_explicit = j < instruction->operands.count;
            const MirOperand *operand =
                is_explicit ? &instruction->operands.items[j]
                            : &instruction->implicit.items[j - instruction->operands.count];
            Operand registers = operand->kind == MIR_PHYSICAL
                                    ? physical_place(operand->name).operand
                                    : (Operand){0};
            bool is_result = operand_is_register(registers) && operand->is_def &&
                             !operand->is_dead && !operand_is_sgpr(registers, REG_SCC) &&
                             !string_equal(instruction->opcode, "IMPLICIT_DEF");
            for (unsigned k = 0; k < registers.dwords; k++) {
                bool *hidden = &is_hidden[registers.kind == OPERAND_VGPR][registers.index + k];
                is_result &= !*hidden;
                *hidden = true;
            }
            if (is_result)
                VEC_PUSH(t->arena, &t->result->results,
                         {arena_printf(t->arena, "$%s", operand->name), registers});
        }
    }
}

/* The kernel starts here only if it needs the descriptor before any prologue has set it up. */
static bool add_prologue(Translator *t, Kernel *kernel) {
    if (!t->scratch_descriptor.kind) return true;
    int given = kernel_sgpr_layout(kernel).private_segment_buffer;
    if (given == NO_SGPR)
        return diag_error(t->diag, (Span){t->file->source, t->dump->first_line, 1, 1},
                          "'%s' uses a buffer descriptor that nothing sets", kernel->name);
    t->line = t->function.blocks.items[0].span.line;
    t->origin = (Origin){0};
    if (VEC_LAST(&t->program->code).opcode != OP_s_endpgm)
        append_op(t, OP_s_code_end, (Operand){0}, (Operand){0}, (Operand){0});
    kernel->entry = program_add_symbol(t->arena, t->program, kernel->name);
    append_op(t, OP_label, (Operand){0}, symbol_operand(kernel->entry), (Operand){0});
    append_copy(t, (Place){t->scratch_descriptor, HALF_NONE},
                (Place){sgpr((uint32_t)given, 4), HALF_NONE});
    append_op(t, OP_s_branch, (Operand){0}, symbol_operand(0), (Operand){0});
    return true;
}

/* The assembly has the variables laid out already. */
static bool place_globals(Translator *t) {
    Program *program = t->program;
    const Program *assembly = t->options->assembly;
    if (assembly && !assembly->pointers.count) {
        program->data = assembly->data;
        program->globals = assembly->globals;
    }
    VEC_FOR(symbol, &program->symbols) {
        if (symbol->section) continue;
        if (!assembly) {
            if (!mir_module_place_global(t->arena, t->file->ir, program, symbol, t->diag))
                return false;
            continue;
        }
        VEC_FOR(known, &assembly->symbols)
            if (string_equal(known->name + (string_starts_with(known->name, ".L") ? 2 : 0),
                             symbol->name) &&
                !assembly->pointers.count &&
                (known->section == SECTION_DATA || known->section == SECTION_GLOBALS))
                *symbol = *known;
        if (!symbol->section)
            return diag_error(t->diag, symbol->first_use,
                              "'@%s' is not plain data, so it is not supported in MIR",
                              symbol->name);
    }
    return true;
}

static bool translate_function(Translator *t) {
    Arena *arena = t->arena;
    size_t block_count = t->function.blocks.count;
    t->places = NEW_ARRAY(arena, Place, t->function.virtuals.count);
    t->definitions = NEW_ARRAY(arena, const MirInstruction *, t->function.virtuals.count);
    t->blocks = NEW_ARRAY(arena, BlockState, block_count);
    t->mask_temporary = new_registers(t, OPERAND_SGPR, t->mode.wave_size / 32);
    VEC_FOR(block, &t->function.blocks)
        program_add_symbol(arena, t->program, arena_printf(arena, "bb.%u", block->number));
    survey(t);
    lay_out_frame(t);
    plan_phis(t);
    for (uint32_t i = 0; i < block_count && !diag_failed(t->diag); i++) {
        describe_block(t, i);
        mir_translate_block(t, i);
    }
    if (t->options->is_fragment) note_results(t);
    Kernel kernel = kernel_new(t->dump->function, 0);
    if (diag_failed(t->diag) || !mir_describe_kernel(t, &kernel) || !add_prologue(t, &kernel))
        return false;
    uint32_t *scratch = &kernel.descriptor[AMDHSA_private_segment_fixed_size];
    *scratch = MAX(*scratch, t->frame_bytes);
    VEC_PUSH(arena, &t->program->kernels, kernel);
    program_locate_labels(t->program);
    return place_globals(t);
}

MirProgram *mir_translate(Arena *arena, const MirFile *file, const MirDump *dump,
                          const MirOptions *options, Diag *diag) {
    Translator t = {arena,
                    diag,
                    file,
                    dump,
                    options,
                    mir_lines(arena, file->source, dump->first_line, dump->body_line),
                    .result = NEW(arena, MirProgram),
                    .program = NEW(arena, Program),
                    .next_register = {FIRST_VIRTUAL, FIRST_VIRTUAL}};
    if (dump->is_unfinished) {
        diag_error(diag, (Span){file->source, dump->first_line, 1, 1},
                   "instruction selection has not finished here");
        diag_help(diag, "MIR runs from finalize-isel on");
        return NULL;
    }
    if (!mir_read_function(arena, file, dump, &t.function, diag) || !settle_mode(&t)) return NULL;
    *t.program = (Program){.mode = t.mode, .assembly = file->source, .is_mir = true};
    t.result->program = t.program;
    return translate_function(&t) ? t.result : NULL;
}
