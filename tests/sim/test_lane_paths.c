/* The AVX2 and portable handlers leave the same bits, on random operands and masks. */
#include "base/random.h"
#include "isa/encoding.h"
#include "sim/wave.h"
#include "tests/support/support.h"

enum { REGISTERS = 12, BUFFER_BYTES = 1024, TRIALS = 8 };

static uint32_t random_word(Random *random) {
    static const uint32_t edges[] = {0,          1,          31,         0x80000000,
                                     0xffffffff, 0x7fffffff, 0x7f800000, 0xff800000,
                                     0x7fc00001, 0x7f800002, 0x007fffff, 0x3f800000,
                                     0x4f000000, 0x7ff00000, 0x7ff40000, 0xfff80001};
    if (random_percent(random, 15)) return random_below(random, 600) - 300;
    return random_percent(random, 40) ? edges[random_below(random, COUNT_OF(edges))]
                                      : (uint32_t)random_next(random);
}

/* A shortcut is taken only if every live lane is ordinary, so some masks have one lane. */
static uint64_t random_mask(Random *random) {
    unsigned kind = random_below(random, 8);
    if (kind >= 6) return UINT64_C(1) << random_below(random, 32);
    return kind < 3 ? UINT64_MAX
                    : random_next(random) & (kind == 3 ? ~(uint64_t)UINT32_MAX : UINT64_MAX);
}

/* Lanes that are contiguous or scattered, and now and then one that is out of bounds. */
static void aim(Wave *wave, const Instruction *instruction, Random *random) {
    bool is_lds = instruction_info(instruction)->format == FORMAT_DS;
    uint64_t base = is_lds ? 0 : wave->dispatch->memory.items[0].base;
    unsigned step = random_percent(random, 80) ? MIN(instruction_info(instruction)->bytes, 4) : 0;
    uint64_t start = random_percent(random, 80) ? 8 : BUFFER_BYTES - step * wave->size;
    bool is_contiguous = random_percent(random, 40),
         is_pair = instruction->src[SRC_ADDRESS].dwords == 2;
    store_bytes(&wave->sgpr[4], 8, base);
    for (unsigned lane = 0; lane < wave->size; lane++) {
        uint64_t offset =
            is_contiguous ? start + step * lane : 8 + random_below(random, BUFFER_BYTES - 14);
        wave_vgpr(wave, 0)[lane] = (uint32_t)(offset + (is_pair ? base : 0));
        wave_vgpr(wave, 1)[lane] = (uint32_t)(base >> 32);
    }
    if (random_percent(random, 20))
        wave_vgpr(wave, random_below(random, 2))[random_below(random, wave->size)] =
            random_word(random);
}

static const Wave *run_on(Arena *arena, Instruction instruction, Mode mode, LanePath path,
                          Random random) {
    Diag diag = {.arena = arena};
    Program *program = NEW(arena, Program);
    Kernel *kernel = NEW(arena, Kernel);
    Launch *launch = NEW(arena, Launch);
    *kernel = kernel_new("test", program_add_symbol(arena, program, "test"));
    kernel->descriptor[AMDHSA_float_denorm_mode_32] = random_percent(&random, 85) ? 3 : 0;
    kernel->descriptor[AMDHSA_group_segment_fixed_size] = BUFFER_BYTES;
    program->mode = mode;
    VEC_PUSH(arena, &program->code, {.opcode = OP_label, .src = {symbol_operand(0)}});
    VEC_PUSH(arena, &program->code, instruction);
    VEC_PUSH(arena, &program->code, {.opcode = OP_s_endpgm});
    VEC_PUSH(arena, &program->code, {.opcode = OP_v_mov_b32, .dst = {vgpr(REGISTERS - 1, 1)}});
    program_locate_labels(program);
    *launch = (Launch){.dimensions = 1,
                       .grid = {mode.wave_size, 1, 1},
                       .group = {mode.wave_size, 1, 1},
                       .max_steps = DEFAULT_MAX_STEPS};
    uint8_t *buffer = arena_alloc(arena, BUFFER_BYTES);
    VEC_PUSH(arena, &launch->arguments,
             {.kind = PARAMETER_BUFFER, .name = "data", .bytes = buffer, .size = BUFFER_BYTES});
    Dispatch *dispatch = dispatch_load(arena, program, kernel, launch, path, &diag);
    assert_no_error(&diag);
    Group *group = group_new(arena, dispatch);
    group_start(group, 0);
    Wave *wave = group->waves[0];
    for (unsigned i = 0; i < REGISTERS * wave->size; i++) wave->vgpr[i] = random_word(&random);
    for (unsigned i = 0; i < REGISTERS; i++) wave->sgpr[i] = random_word(&random);
    wave_set_mask(wave, REG_EXEC, random_mask(&random));
    wave_set_mask(wave, REG_VCC, random_mask(&random));
    if (instruction_info(&instruction)->access) {
        for (unsigned i = 0; i < BUFFER_BYTES; i++)
            buffer[i] = wave->lds[i] = (uint8_t)random_next(&random);
        aim(wave, &instruction, &random);
    }
    wave_run(wave, NEW_ARRAY(arena, Tally, dispatch->code_count + 2));
    return wave;
}

static void compare_paths(Instruction instruction, Mode mode, Random *random) {
    Random seed = {random_next(random)};
    Arena arena = {0};
    const Wave *fast = run_on(&arena, instruction, mode, LANES_BEST, seed),
               *portable = run_on(&arena, instruction, mode, LANES_PORTABLE, seed);
    if (fast->state != portable->state || fast->steps != portable->steps ||
        memcmp(fast->vgpr, portable->vgpr, sizeof(uint32_t) * REGISTERS * fast->size) != 0 ||
        memcmp(fast->sgpr, portable->sgpr, sizeof(uint32_t) * (REG_SCC + 1)) != 0 ||
        memcmp(fast->lds, portable->lds, BUFFER_BYTES) != 0 ||
        memcmp(fast->dispatch->memory.items[0].bytes, portable->dispatch->memory.items[0].bytes,
               BUFFER_BYTES) != 0)
        fail_msg("%s differs on wave%u", instruction_info(&instruction)->name, mode.wave_size);
    arena_free(&arena);
}

static Operand random_operand(Random *random, Slot slot) {
    unsigned kind = random_below(random, 5), index = random_below(random, REGISTERS - 2);
    if (slot.is_dst && slot.position && random_percent(random, 50))
        return sgpr(REG_NULL, slot.dwords);
    if (slot.type == TYPE_MASK) return sgpr(kind ? index & ~1U : REG_VCC, slot.dwords);
    Operand operand = slot.is_dst || kind > 1 ? vgpr(index, slot.dwords)
                      : kind                  ? sgpr(index & ~1U, slot.dwords)
                                              : constant(random_word(random));
    operand.neg = !slot.is_dst && type_is_float(slot.type) && random_percent(random, 20);
    operand.abs = !slot.is_dst && type_is_float(slot.type) && random_percent(random, 20);
    return operand;
}

static Instruction random_valu(Opcode opcode, Mode mode, Random *random) {
    Instruction instruction = {.opcode = (uint16_t)opcode};
    Syntax syntax = encoding_syntax(opcode, mode, true);
    for (const Slot *slot = syntax.slots; slot < syntax.slots + syntax.count; slot++)
        *(slot->is_dst ? &instruction.dst[slot->position] : &instruction.src[slot->position]) =
            random_operand(random, *slot);
    if (opcode_has(opcode, C_IS_DST)) instruction.src[2] = instruction.dst[0];
    return instruction;
}

static void make_sdwa(Instruction *instruction, Random *random) {
    instruction->form = FORM_SDWA;
    for (unsigned n = 0; n < 2; n++) {
        instruction->modifiers.src_sel[n] = (uint8_t)random_below(random, SELECT_WORD_1 + 1);
        instruction->src[n].sext = random_percent(random, 30);
    }
}

static void every_valu_row_agrees(void **state) {
    (void)state;
    Random random = {1};
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const OpcodeInfo *info = opcode_info(opcode);
        bool has_sdwa = info->format < FORMAT_VOP3 && type_bits(info->src[0], 32) == 32;
        for (unsigned trial = 0;
             format_is_valu(info->format) && info->is_expression && trial < TRIALS * MODE_COUNT;
             trial++) {
            Mode mode = test_mode(trial);
            Instruction instruction = random_valu(opcode, mode, &random);
            if (has_sdwa && random_percent(&random, 25)) make_sdwa(&instruction, &random);
            if (target_in(mode.target, info->targets)) compare_paths(instruction, mode, &random);
        }
    }
}

static void the_shortcuts_agree(void **state) {
    (void)state;
    static const Opcode opcodes[] = {
        OP_v_div_scale_f32,  OP_v_div_fmas_f32,      OP_v_div_fixup_f32, OP_v_ldexp_f32,
        OP_v_frexp_mant_f32, OP_v_frexp_exp_i32_f32, OP_v_fract_f32,     OP_v_min_f32,
        OP_v_max_f32,        OP_v_med3_f32,          OP_v_minmax_f32,    OP_v_maxmin_f32};
    Random random = {4};
    for (unsigned trial = 0; trial < 800; trial++)
        for (size_t i = 0; i < COUNT_OF(opcodes); i++)
            compare_paths(random_valu(opcodes[i], test_mode(trial), &random), test_mode(trial),
                          &random);
}

static void vopd_pairs_agree(void **state) {
    (void)state;
    Random random = {3};
    Mode mode = test_mode(0);
    for (unsigned i = 1; mode.wave_size != 32; i++) mode = test_mode(i);
    for (Opcode x = 0; x < OPCODE_COUNT; x++)
        for (Opcode y = 0; opcode_has(x, PAIRS_FIRST) && y < OPCODE_COUNT; y++)
            for (unsigned trial = 0; opcode_has(y, PAIRS_SECOND) && trial < TRIALS; trial++) {
                Instruction first = random_valu(x, mode, &random),
                            second = random_valu(y, mode, &random);
                first.form = second.form = FORM_DUAL;
                first.dual = &second;
                if (trial % 2) second.src[0] = first.dst[0];
                if (first.dst[0].index != second.dst[0].index) compare_paths(first, mode, &random);
            }
}

static Instruction random_access(Opcode opcode, Random *random) {
    const OpcodeInfo *info = opcode_info(opcode);
    bool is_lds = info->format == FORMAT_DS,
         has_base = info->format == FORMAT_GLOBAL && random_percent(random, 50);
    unsigned dwords = (info->bytes + 3U) / 4;
    Instruction instruction = {.opcode = (uint16_t)opcode};
    instruction.src[SRC_ADDRESS] = vgpr(0, is_lds || has_base ? 1 : 2);
    if (has_base) instruction.src[SRC_BASE] = sgpr(4, 2);
    if (info->access == ACCESS_LOAD || (info->atomic && random_percent(random, 40)))
        instruction.dst[0] = vgpr(random_below(random, 4), dwords);
    if (info->access != ACCESS_LOAD)
        instruction.src[SRC_DATA] = vgpr(random_below(random, 4), dwords);
    if (info->flags & TWO_DATA) instruction.src[SRC_EXTRA] = vgpr(6, dwords);
    if (info->flags & TWO_ADDRESSES) {
        instruction.modifiers.offset0 = (uint8_t)random_below(random, 2);
        instruction.modifiers.offset1 = (uint8_t)random_below(random, 3);
    } else
        instruction.modifiers.offset =
            is_lds ? (int32_t)random_below(random, 6) : (int32_t)random_below(random, 16) - 10;
    return instruction;
}

static void global_and_lds_accesses_agree(void **state) {
    (void)state;
    Random random = {2};
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const OpcodeInfo *info = opcode_info(opcode);
        bool is_plain = info->format == FORMAT_DS || info->format == FORMAT_GLOBAL ||
                        info->format == FORMAT_FLAT;
        bool is_common = info->bytes <= 4 && (!info->atomic || info->atomic == ATOMIC_ADD);
        for (unsigned trial = 0; info->access && is_plain && trial < (is_common ? 150 : 20);
             trial++)
            compare_paths(random_access(opcode, &random), test_mode(trial), &random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_valu_row_agrees), cmocka_unit_test(the_shortcuts_agree),
        cmocka_unit_test(vopd_pairs_agree), cmocka_unit_test(global_and_lds_accesses_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
