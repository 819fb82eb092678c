/* A micro-op for each common VALU row, with the row's loop and the EXEC merge inlined, and the
 * micro-ops that prepare their sources. */
#include "sim/engine/fast/micro.h"
#include "sim/engine/fast/wide.h"

#define VALU COMMON_LOOP
#define VALU_CARRY COMMON_CARRY_LOOP
#include "isa/opcodes/valu/common.def"
#undef VALU
#undef VALU_CARRY

/* A row's columns. Each handler passes constants, so every test of them folds away. */
typedef struct {
    OperandType dst, src[3];
    bool has_carry;
} Shape;

typedef struct {
    _Alignas(32) uint32_t low[3][PASS_LANES], high[3][PASS_LANES];
} SourceCopies;

ALWAYS_INLINE bool is_wide(OperandType type) {
    return type == TYPE_U64 || type == TYPE_I64 || type == TYPE_F64;
}

ALWAYS_INLINE const uint32_t *copy_live(uint32_t *copy, const uint32_t *row, uint32_t live) {
    FOR_VECTORS(v)
        store_vector(copy, v, _mm256_and_si256(load_vector(row, v), mask_to_lanes(live, v)));
    return copy;
}

/* With `hides_dark`, floats read as zero in lanes that are off. What those lanes hold is often an
 * integer, and so a denormal, which costs the host a hundred cycles. */
ALWAYS_INLINE void find_inputs(const MicroOp *op, const Wave *wave, const Runner *runner,
                               Shape shape, bool hides_dark, SourceCopies *copies, LaneInputs *in) {
    uint32_t exec = wave->sgpr[REG_EXEC + op->half];
    *in = (LaneInputs){.vcc = wave->sgpr[REG_VCC + op->half], .first_lane = PASS_LANES * op->half};
#pragma GCC unroll 3
    for (unsigned n = 0; n < 3; n++) {
        if (shape.src[n] == TYPE_MASK) {
            FOR_VECTORS(v) store_vector(copies->low[n], v, mask_to_bits(wave->sgpr[op->at[n]], v));
            in->low[n] = copies->low[n];
        } else if (shape.src[n]) in->low[n] = micro_row(op, runner, n);
        if (is_wide(shape.src[n])) in->high[n] = in->low[n] + op->stride;
        if (!hides_dark || !type_is_float(shape.src[n])) continue;
        in->low[n] = copy_live(copies->low[n], in->low[n], exec);
        if (is_wide(shape.src[n])) in->high[n] = copy_live(copies->high[n], in->high[n], exec);
    }
}

ALWAYS_INLINE void write_results(const MicroOp *op, Wave *wave, Shape shape, uint32_t exec,
                                 const LaneResults *out) {
    uint32_t *row = wave->vgpr + op->at[MICRO_DST];
    size_t stride = op->stride;
    if (shape.dst == TYPE_MASK || shape.has_carry) {
        uint32_t flags = lanes_to_mask(out->flag);
        uint32_t *mask = &wave->sgpr[op->mask_dst];
        /* One store of both halves can be forwarded to the 64-bit load that follows. */
        if (__builtin_expect(op->half, 0))
            store_bytes(mask, 8, (uint64_t)(flags & exec) << 32 | *mask);
        else *mask = flags & exec;
    }
    if (shape.dst != TYPE_MASK) merge_lanes(row, out->low, exec);
    if (is_wide(shape.dst)) merge_lanes(row + stride, out->high, exec);
}

/* The high word of a double that is a NaN is one too, as a float. */
ALWAYS_INLINE bool may_have_nan(Shape shape, const LaneResults *out) {
    const uint32_t *tops = is_wide(shape.dst) ? out->high : out->low;
    __m256 values[PASS_VECTORS];
    FOR_VECTORS(v) values[v] = _mm256_castsi256_ps(load_vector(tops, v));
    return _mm256_movemask_ps(_mm256_or_ps(_mm256_cmp_ps(values[0], values[1], _CMP_UNORD_Q),
                                           _mm256_cmp_ps(values[2], values[3], _CMP_UNORD_Q)));
}

static __attribute__((noinline)) void redo_with_nans(const MicroOp *op, Wave *wave,
                                                     const Runner *runner) {
    const OpcodeInfo *info = instruction_info(op->origin->instruction);
    Shape shape = {info->dst[0], {info->src[0], info->src[1], info->src[2]}, info->dst[1]};
    SourceCopies copies;
    LaneInputs in;
    LaneResults out;
    find_inputs(op, wave, runner, shape, false, &copies, &in);
    _mm256_zeroupper();
    lane_loops[op->origin->instruction->opcode](&out, &in);
    lanes_settle_nans(op->origin, &in, &out);
    write_results(op, wave, shape, wave->sgpr[REG_EXEC + op->half], &out);
}

static __attribute__((noinline)) MICRO_OP(run_with_nans) {
    redo_with_nans(op, wave, runner);
    RUN_NEXT();
}

/* With sanitizers, a copy for each row would take minutes to compile, so the rows share one. */
#if defined(WAVESIM_SANITIZE)
#define ROW_FUNCTION static __attribute__((noinline))
#else
#define ROW_FUNCTION ALWAYS_INLINE
#endif

/* False, with nothing written, if a result may be a NaN. */
ROW_FUNCTION bool run_pass(const MicroOp *op, Wave *wave, const Runner *runner, LaneLoop loop,
                           Shape shape, uint32_t exec, bool hides_dark) {
    SourceCopies copies;
    LaneInputs in;
    LaneResults out;
    find_inputs(op, wave, runner, shape, hides_dark, &copies, &in);
    loop(&out, &in);
    if (type_is_float(shape.dst) && __builtin_expect(may_have_nan(shape, &out), false))
        return false;
    write_results(op, wave, shape, exec, &out);
    return true;
}

ALWAYS_INLINE void run_row(const MicroOp *op, Wave *wave, Runner *runner, LaneLoop loop,
                           Shape shape) {
    uint32_t exec = wave->sgpr[REG_EXEC + op->half];
    bool is_done = type_is_float(shape.dst) && exec != UINT32_MAX
                       ? run_pass(op, wave, runner, loop, shape, exec, true)
                       : run_pass(op, wave, runner, loop, shape, exec, false);
    if (is_done) RUN_NEXT();
    else run_with_nans(op, wave, runner);
}

// clang-format off
#define HANDLER(name, loop, d, a, b, c, has_carry) \
    static inline MICRO_OP(name) { \
        run_row(op, wave, runner, loop, (Shape){TYPE_##d, {TYPE_##a, TYPE_##b, TYPE_##c}, has_carry}); \
    }
#define VALU(name, renames, format, targets, timing, flags, d, a, b, c, result) \
    HANDLER(run_##name, loop_##name, d, a, b, c, false)
#define VALU_CARRY(name, renames, format, targets, timing, flags, d, a, b, c, result, carry) \
    HANDLER(run_##name, loop_##name, d, a, b, c, true)
#include "isa/opcodes/valu/common.def"
#undef VALU
#undef VALU_CARRY

/* A v_cmpx uses the handler of its v_cmp, so its own is never compiled. */
static const MicroHandler handlers[OPCODE_COUNT] = {
#define VALU(name, renames, format, targets, timing, flags, ...) \
    [OP_##name] = (flags) & WRITES_EXEC ? NULL : run_##name,
#define VALU_CARRY VALU
#include "isa/opcodes/valu/common.def"
};

#define WIDE_HANDLER(name, d, a, b, c) HANDLER(run_wide_##name, wide_##name, d, a, b, c, false)
#define WIDE_CASE(name, ...) case OP_##name: return run_wide_##name;
WIDE_ROWS(WIDE_HANDLER)
// clang-format on

MicroHandler micro_row_handler(const Instruction *instruction) {
    Operand carry = instruction->dst[1];
    switch (!carry.kind || operand_is_sgpr(carry, REG_NULL) ? instruction->opcode : OP_label) {
        WIDE_ROWS(WIDE_CASE)
    default:
        if (!lane_loops[instruction->opcode]) return NULL;
        return handlers[instruction->opcode - opcode_has(instruction->opcode, WRITES_EXEC)];
    }
}

ALWAYS_INLINE __m256i spread_scalar(const MicroOp *op, const Wave *wave) {
    return _mm256_set1_epi32((int)(wave->sgpr[op->at[0]] | (uint32_t)op->constants[0]));
}

MICRO_OP(micro_spread) {
    __m256i value = spread_scalar(op, wave);
    uint32_t *row = runner->temporaries + op->at[MICRO_DST];
    FOR_VECTORS(v) store_vector(row, v, value);
    RUN_NEXT();
}

MICRO_OP(micro_move_scalar) {
    _Alignas(32) uint32_t values[PASS_LANES];
    FOR_VECTORS(v) store_vector(values, v, spread_scalar(op, wave));
    merge_lanes(wave->vgpr + op->at[MICRO_DST], values, wave->sgpr[REG_EXEC + op->half]);
    RUN_NEXT();
}

ALWAYS_INLINE void modify(const MicroOp *op, Runner *runner, bool is_signed) {
    __m256i left = _mm256_set1_epi32((int)op->left), right = _mm256_set1_epi32((int)op->right),
            keep = _mm256_set1_epi32((int)op->keep), flip = _mm256_set1_epi32((int)op->flip);
    const uint32_t *from = micro_row(op, runner, 0);
    uint32_t *to = runner->temporaries + op->at[MICRO_DST];
    FOR_VECTORS(v) {
        __m256i top = _mm256_sllv_epi32(load_vector(from, v), left);
        __m256i field = is_signed ? _mm256_srav_epi32(top, right) : _mm256_srlv_epi32(top, right);
        store_vector(to, v, _mm256_xor_si256(_mm256_and_si256(field, keep), flip));
    }
}

MICRO_OP(micro_modify) {
    modify(op, runner, false);
    RUN_NEXT();
}

MICRO_OP(micro_modify_signed) {
    modify(op, runner, true);
    RUN_NEXT();
}
