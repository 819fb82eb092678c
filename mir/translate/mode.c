/* Which chip and wave size a function is for. MIR need not say either. */
#include "mir/translate/translator.h"

/* For a chip that wavesim lacks, or for none, which to llc is the oldest. */
static const Target *nearest_target(const char *name) {
    unsigned generation = !string_starts_with(name, "gfx1")   ? 9
                          : string_starts_with(name, "gfx10") ? 10
                                                              : 11;
    for (TargetId id = 0; id < TARGET_COUNT; id++)
        if (target_get(id)->generation == generation) return target_get(id);
    return NULL;
}

/* A test's RUN lines may name several chips. They are only hints: one that wavesim has comes first,
 * then the nearest to any other. NULL if none suits the wave size. */
static const Target *target_of_run_lines(Arena *arena, const char *text, unsigned wave_size) {
    const Target *nearest = NULL;
    for (const char *at = text; (at = strstr(at, "# RUN:")); at += strcspn(at, "\n")) {
        const char *line = arena_strndup(arena, at, strcspn(at, "\n")),
                   *cpu = strstr(line, "-mcpu");
        if (!cpu && !strstr(line, "llc ")) continue;
        cpu = cpu ? cpu + strlen("-mcpu") : "";
        cpu += strspn(cpu, "= ");
        const char *name = arena_strndup(arena, cpu, strcspn(cpu, " "));
        const Target *target = nearest_target(name);
        if (!target->has_wave32 && wave_size == 32) continue;
        if (string_equal(target->name, name)) return target;
        if (!nearest) nearest = target;
    }
    return nearest;
}

/* `size` is 0 where the function leaves it open. */
static bool require_wave_size(Mode *mode, unsigned size, Span span, Diag *diag) {
    if (size && mode->wave_size && size != mode->wave_size)
        return diag_error(diag, span,
                          "this function is for %u-lane waves, so it cannot run on %u lanes", size,
                          mode->wave_size);
    if (size) mode->wave_size = size;
    return true;
}

bool mir_declared_mode(const MirFile *file, const MirDump *dump, Mode *mode, Diag *diag) {
    static const char cpu_mark[] = "\"target-cpu\"=\"";
    Span span = mir_dump_span(file, dump);
    const char *definition = mir_module_definition(diag->arena, file, dump->function);
    const char *cpu = definition ? strstr(definition, cpu_mark) : NULL;
    if (cpu) {
        cpu += strlen(cpu_mark);
        const Target *target =
            target_find(arena_strndup(diag->arena, cpu, strcspn(cpu, "\"")), span, diag);
        if (!target) return false;
        if (mode->target && mode->target != target)
            return diag_error(diag, span, "this function is for %s, so it cannot run on %s",
                              target->name, mode->target->name);
        mode->target = target;
    }
    unsigned size = !definition                              ? 0
                    : strstr(definition, "+wavefrontsize64") ? 64
                    : strstr(definition, "+wavefrontsize32") ? 32
                                                             : 0;
    if (!require_wave_size(mode, size, span, diag)) return false;
    if (!mode->target && !file->is_log)
        mode->target = target_of_run_lines(diag->arena, file->source->text, mode->wave_size);
    return true;
}

/* 32 or 64 for a whole register of that width, else 0. */
static unsigned mask_bits(const MirFunction *function, const MirOperand *operand) {
    unsigned bits = 0;
    if (operand->kind == MIR_PHYSICAL && !string_starts_with(operand->name, "sgpr_null"))
        bits = 32U * physical_place(operand->name).operand.dwords;
    else if (operand->kind == MIR_VIRTUAL && !*operand->subregister) {
        const char *name =
            function->virtuals.items[mir_virtual_index(function, operand)].register_class;
        bits = name ? class_bits(name, &(OperandKind){0}) : 0;
    }
    return bits == 32 || bits == 64 ? bits : 0;
}

/* An explicit operand that the opcode takes as a lane mask, or NULL. */
static const MirOperand *mask_operand(const MirInstruction *instruction) {
    const char *opcode = instruction->opcode;
    const MirOperands *operands = &instruction->operands;
    if (operands->count && (opcode_is(instruction, "SI_IF SI_ELSE SI_IF_BREAK SI_LOOP SI_END_CF") ||
                            strstr(opcode, "_SAVEEXEC_") ||
                            (string_starts_with(opcode, "V_CMP_") && instruction->result_count)))
        return &operands->items[0];
    if (string_starts_with(opcode, "V_CNDMASK_B32_e64") && operands->count == 6)
        return &VEC_LAST(operands);
    return string_ends_with(opcode, "_e64") && instruction->result_count == 2 ? &operands->items[1]
                                                                              : NULL;
}

/* 0 if the instruction suits both. Implicit operands may name the pair in either size. */
static unsigned wave_size_of(const MirFunction *function, const MirInstruction *instruction) {
    const MirOperand *mask = mask_operand(instruction);
    if (mask && mask_bits(function, mask)) return mask_bits(function, mask);
    VEC_FOR(operand, &instruction->operands)
        if (operand->kind == MIR_PHYSICAL && string_equal(operand->name, "exec")) return 64;
    VEC_FOR(operand, &instruction->implicit)
        if (string_equal(operand->name, "vcc_lo") && string_starts_with(instruction->opcode, "V_"))
            return 32;
    return 0;
}

static unsigned evident_wave_size(const MirFunction *function) {
    VEC_FOR(block, &function->blocks)
        VEC_FOR(instruction, &block->code) {
            unsigned size = wave_size_of(function, instruction);
            if (size) return size;
        }
    return 0;
}

unsigned mir_evident_wave_size(const MirFile *file, const MirDump *dump) {
    Arena scratch = {0};
    MirFunction function;
    unsigned size = mir_read_function(&scratch, file, dump, &function, &(Diag){.arena = &scratch})
                        ? evident_wave_size(&function)
                        : 0;
    arena_free(&scratch);
    return size;
}

bool settle_mode(Translator *t) {
    Span span = mir_dump_span(t->file, t->dump);
    const Program *assembly = t->options->assembly;
    t->mode = assembly ? assembly->mode : t->options->mode;
    return require_wave_size(&t->mode, evident_wave_size(&t->function), span, t->diag) &&
           mir_declared_mode(t->file, t->dump, &t->mode, t->diag) &&
           mode_complete(&t->mode, span, t->diag);
}
