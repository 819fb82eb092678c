/* One AVX2 handler for each common VALU row: fetch, the row's loop and the EXEC merge, all inlined.
 */
#include "sim/engine/engine.h"

#if defined(__AVX2__)
#include "sim/engine/avx2.h"
#include "sim/engine/lanes.h"

#define VALU COMMON_LOOP
#define VALU_CARRY COMMON_CARRY_LOOP
#include "isa/opcodes/valu/common.def"
#undef VALU
#undef VALU_CARRY

/* A row's columns. Each handler passes constants, so every test of them folds away. */
typedef struct {
    OperandType dst, src[3];
    bool has_carry;
    uint64_t flags;
} Shape;

ALWAYS_INLINE bool is_wide(OperandType type) {
    return type == TYPE_U64 || type == TYPE_I64 || type == TYPE_F64;
}

ALWAYS_INLINE const uint32_t *fetch(const Wave *wave, const Decoded *op, unsigned n,
                                    OperandType type, unsigned dword, unsigned first_lane,
                                    uint32_t *spare) {
    const DecodedSource *source = &op->src[n];
    if (type == TYPE_NONE || (dword && !is_wide(type))) return NULL;
    if (type == TYPE_MASK) {
        uint32_t mask = wave->sgpr[source->index + first_lane / 32];
        for (size_t v = 0; v < PASS_VECTORS; v++)
            store_vector(spare, v, _mm256_srli_epi32(mask_to_signs(mask, v), 31));
    } else if (source->kind == SOURCE_VECTOR) {
        return wave->vgpr + source->index + (size_t)dword * wave->size + first_lane;
    } else if (__builtin_expect(source->kind == SOURCE_SCALAR, true)) {
        __m256i value = _mm256_set1_epi32(
            (int)(wave->sgpr[source->index + dword] | (uint32_t)(source->constant >> 32 * dword)));
        for (size_t v = 0; v < PASS_VECTORS; v++) store_vector(spare, v, value);
    } else lanes_fetch(wave, op, n, dword, first_lane, spare);
    return spare;
}

ALWAYS_INLINE bool any_nan(const uint32_t *lanes) {
    const float *values = (const float *)lanes;
    __m256 first =
        _mm256_cmp_ps(_mm256_loadu_ps(values), _mm256_loadu_ps(values + 8), _CMP_UNORD_Q);
    __m256 second =
        _mm256_cmp_ps(_mm256_loadu_ps(values + 16), _mm256_loadu_ps(values + 24), _CMP_UNORD_Q);
    return _mm256_movemask_ps(_mm256_or_ps(first, second));
}

/* Returns the live lanes' flags, for an instruction that has them. */
ALWAYS_INLINE uint32_t run_pass(Wave *wave, const Decoded *op, LaneLoop loop, Shape shape,
                                unsigned first_lane) {
    uint32_t exec = wave->sgpr[REG_EXEC + first_lane / 32], flags = 0;
    if (!exec) return 0;
    _Alignas(32) uint32_t spare[3][2][PASS_LANES];
    LaneInputs in = {.vcc = wave->sgpr[REG_VCC + first_lane / 32], .first_lane = first_lane};
#pragma GCC unroll 3
    for (unsigned n = 0; n < 3; n++) {
        in.low[n] = fetch(wave, op, n, shape.src[n], 0, first_lane, spare[n][0]);
        in.high[n] = fetch(wave, op, n, shape.src[n], 1, first_lane, spare[n][1]);
    }
    LaneResults out;
    loop(&out, &in);
    /* The high word of a double that is a NaN is one too, as a float. */
    if (type_is_float(shape.dst) &&
        __builtin_expect(any_nan(is_wide(shape.dst) ? out.high : out.low), false)) {
        LaneInputs inputs = in; /* copies, so that the common path keeps its own in registers */
        LaneResults settled;
        memcpy(settled.low, out.low, sizeof out.low);
        if (is_wide(shape.dst)) memcpy(settled.high, out.high, sizeof out.high);
        lanes_settle_nans(op, &inputs, &settled);
        if (is_wide(shape.dst)) memcpy(out.high, settled.high, sizeof out.high);
        memcpy(out.low, settled.low, sizeof out.low);
    }
    uint32_t *row = wave->vgpr + op->dst[0] + first_lane;
    if (shape.dst != TYPE_MASK) merge_lanes(row, out.low, exec);
    if (is_wide(shape.dst)) merge_lanes(row + wave->size, out.high, exec);
    if (shape.dst == TYPE_MASK || shape.has_carry)
        for (size_t v = 0; v < PASS_VECTORS; v++)
            flags |= signs_to_mask(load_vector(out.flag, v), v);
    return flags & exec;
}

/* With sanitizers, a copy for each row would take minutes to compile, so the rows share one. */
#if defined(WAVESIM_SANITIZE)
#define ROW_FUNCTION static __attribute__((noinline))
#else
#define ROW_FUNCTION ALWAYS_INLINE
#endif

ROW_FUNCTION const Decoded *run_row(Wave *wave, const Decoded *op, LaneLoop loop, Shape shape) {
    uint64_t mask = 0;
    unsigned first_lane = 0;
    do mask |= (uint64_t)run_pass(wave, op, loop, shape, first_lane) << first_lane;
    while ((first_lane += PASS_LANES) < wave->size);
    if (shape.dst == TYPE_MASK || shape.has_carry)
        wave_set_mask(wave, op->dst[shape.has_carry], mask);
    if (shape.flags & WRITES_EXEC) wave_set_mask(wave, REG_EXEC, mask);
    return op + 1;
}

// clang-format off
#define HANDLER(name, flags, d, a, b, c, has_carry) \
    static const Decoded *run_##name(Wave *wave, const Decoded *op) { \
        Shape shape = {TYPE_##d, {TYPE_##a, TYPE_##b, TYPE_##c}, has_carry, flags}; \
        return run_row(wave, op, loop_##name, shape); \
    }
#define VALU(name, renames, format, targets, timing, flags, d, a, b, c, result) \
    HANDLER(name, flags, d, a, b, c, false)
#define VALU_CARRY(name, renames, format, targets, timing, flags, d, a, b, c, result, carry) \
    HANDLER(name, flags, d, a, b, c, true)
#include "isa/opcodes/valu/common.def"
#undef VALU
#undef VALU_CARRY

static const Handler handlers[OPCODE_COUNT] = {
#define VALU(name, ...) [OP_##name] = run_##name,
#define VALU_CARRY VALU
#include "isa/opcodes/valu/common.def"
};
// clang-format on

Handler engine_lanes_avx2_handler(const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    bool is_plain = instruction->form != FORM_DPP && instruction->form != FORM_SDWA &&
                    !modifiers->clamp && !modifiers->omod;
    return is_plain ? handlers[instruction->opcode] : NULL;
}

#else

Handler engine_lanes_avx2_handler(const Instruction *instruction) {
    (void)instruction;
    return NULL;
}

#endif
