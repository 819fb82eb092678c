/* Loads, stores, atomics and barriers. */
#include "lowering/select/selector.h"

static Format format_for(AddressSpace space) {
    return space == IN_LOCAL ? FORMAT_DS : space == IN_PRIVATE ? FORMAT_SCRATCH : FORMAT_GLOBAL;
}

static Opcode transfer_opcode(Format format, bool loads, IrAccess access) {
#define LOADS(prefix)                                                                       \
    {                                                                                       \
        OP_##prefix##_load_ubyte, OP_##prefix##_load_ushort, OP_##prefix##_load_dword,      \
            OP_##prefix##_load_dwordx2, OP_##prefix##_load_sbyte, OP_##prefix##_load_sshort \
    }
#define STORES(prefix)                                                                  \
    {                                                                                   \
        OP_##prefix##_store_byte, OP_##prefix##_store_short, OP_##prefix##_store_dword, \
            OP_##prefix##_store_dwordx2                                                 \
    }
    static const Opcode opcodes[][2][6] = {
        [FORMAT_GLOBAL] = {STORES(global), LOADS(global)},
        [FORMAT_SCRATCH] = {STORES(scratch), LOADS(scratch)},
        [FORMAT_DS] = {{OP_ds_write_b8, OP_ds_write_b16, OP_ds_write_b32, OP_ds_write_b64},
                       {OP_ds_read_u8, OP_ds_read_u16, OP_ds_read_b32, OP_ds_read_b64,
                        OP_ds_read_i8, OP_ds_read_i16}},
    };
    return opcodes[format][loads][__builtin_ctz(access.bytes) +
                                  (loads && access.is_signed && access.bytes < 4 ? 4 : 0)];
}

static Opcode atomic_opcode(const Target *target, Format format, AtomicOp op, bool returns) {
#define ATOMIC(global, ds, kind) \
    { OP_global_atomic_##global, OP_ds_##ds##_##kind, OP_ds_##ds##_rtn_##kind }
    static const Opcode opcodes[][3] = {
        [ATOMIC_ADD] = ATOMIC(add, add, u32),
        [ATOMIC_SUB] = ATOMIC(sub, sub, u32),
        [ATOMIC_SMIN] = ATOMIC(smin, min, i32),
        [ATOMIC_UMIN] = ATOMIC(umin, min, u32),
        [ATOMIC_SMAX] = ATOMIC(smax, max, i32),
        [ATOMIC_UMAX] = ATOMIC(umax, max, u32),
        [ATOMIC_AND] = ATOMIC(and, and, b32),
        [ATOMIC_OR] = ATOMIC(or, or, b32),
        [ATOMIC_XOR] = ATOMIC(xor, xor, b32),
        [ATOMIC_SWAP] = {OP_global_atomic_swap, OP_ds_wrxchg_rtn_b32, OP_ds_wrxchg_rtn_b32},
        [ATOMIC_CMPSWAP] = ATOMIC(cmpswap, cmpstore, b32),
        [ATOMIC_CMPST] = ATOMIC(cmpswap, cmpst, b32),
    };
    return opcodes[op == ATOMIC_CMPSWAP && target->generation < 11 ? ATOMIC_CMPST : op]
                  [format == FORMAT_DS ? 1 + returns : 0];
}

/* Moves a constant term to the instruction's offset. NULL if nothing else is left. */
static Node *take_offset(const Selector *s, Format format, Node *address, Instruction *access) {
    Node *term = address->op == IR_ADD ? address->operands[1] : address;
    if (term->op != IR_CONSTANT || (term == address && address->type == AS_I64)) return address;
    int64_t offset = sign_extend(term->bits, ir_width(term->type));
    bool fits = encoding_offset_fits(format, machine_mode(s->compilation).target, offset) &&
                (offset >= 0 || format == FORMAT_GLOBAL);
    /* The register part of a scratch address must not be negative on its own. */
    if (!fits ||
        (format == FORMAT_SCRATCH && term != address && ir_known_width(address->operands[0]) == 32))
        return address;
    access->modifiers.offset = (int32_t)offset;
    return term == address ? NULL : address->operands[0];
}

/* An SGPR pair and an unsigned 32-bit VGPR, where the address splits so. */
static void set_global_address(Selector *s, Node *address, Instruction *access) {
    Node *base = address->spread == SPREAD_SCALAR ? address : NULL, *index = NULL;
    for (unsigned side = 0; side < 2 && !base && address->op == IR_ADD; side++) {
        const Node *other = address->operands[!side];
        if (address->operands[side]->spread != SPREAD_SCALAR || other->op != IR_PACK ||
            !node_is_constant(other->operands[1], 0))
            continue;
        base = address->operands[side];
        index = other->operands[0];
    }
    if (base) access->src[SRC_BASE] = in_sgprs(s, use(s, base), 2);
    access->src[SRC_ADDRESS] = base ? in_vgprs(s, index ? use(s, index) : constant(0), 1)
                                    : in_vgprs(s, use(s, address), 2);
}

static void set_address(Selector *s, Format format, Node *address, Instruction *access) {
    address = take_offset(s, format, address, access);
    if (format == FORMAT_GLOBAL) {
        set_global_address(s, address, access);
        return;
    }
    Operand operand = address ? use(s, address) : constant(0);
    if (format == FORMAT_SMEM) access->src[SRC_BASE] = in_sgprs(s, operand, 2);
    else if (format == FORMAT_DS || operand.kind == OPERAND_VGPR)
        access->src[SRC_ADDRESS] = in_vgprs(s, operand, 1);
    else if (address || machine_mode(s->compilation).target->generation < 10)
        access->src[SRC_BASE] = in_sgprs(s, operand, 1);
}

static void select_scalar_load(Selector *s, Node *node, Instruction *load) {
    load->opcode = node->type == AS_I64 ? OP_s_load_dwordx2 : OP_s_load_dword;
    set_address(s, FORMAT_SMEM, node->operands[0], load);
    load->src[SRC_EXTRA] = constant((uint32_t)load->modifiers.offset);
    load->modifiers.offset = 0;
}

static void select_atomic(Selector *s, Node *node, Format format, Instruction *atomic) {
    Compilation *c = s->compilation;
    atomic->opcode = atomic_opcode(machine_mode(c).target, format, node->access.atomic, node->uses);
    bool returns = node->uses || opcode_has(atomic->opcode, RETURNS),
         compare_comes_first = instruction_info(atomic)->atomic == ATOMIC_CMPST;
    atomic->modifiers.glc = returns && format != FORMAT_DS;
    if (returns) atomic->dst[0] = define(s, node);
    if (node->operands[2] && format != FORMAT_DS) {
        atomic->src[SRC_DATA] = new_register(c, OPERAND_VGPR, 2);
        for (unsigned half = 0; half < 2; half++)
            emit_copy(s, operand_dword(atomic->src[SRC_DATA], half),
                      use(s, node->operands[1 + half]));
        return;
    }
    atomic->src[SRC_DATA] = in_vgprs(s, use(s, node->operands[1 + compare_comes_first]), 1);
    if (node->operands[2])
        atomic->src[SRC_EXTRA] = in_vgprs(s, use(s, node->operands[2 - compare_comes_first]), 1);
}

/* What this wave wrote must have arrived before another may look, and what it has cached since
 * may be stale. On RDNA the waves of a work-group do not all share one L0 cache. */
static void select_fence(Selector *s, const Node *node) {
    bool is_global = node->bits & FENCE_GLOBAL,
         is_rdna = machine_mode(s->compilation).target->has_store_counter;
    emit(&s->out, OP_s_waitcnt, NO_OPERAND,
         constant(wait_counts_pack((WaitCounts){is_global ? 0 : NO_WAIT, NO_WAIT, 0})), NO_OPERAND);
    if (is_global && is_rdna)
        emit(&s->out, OP_s_waitcnt_vscnt, NO_OPERAND, sgpr(REG_NULL, 1), constant(0));
    if (node->op == IR_BARRIER) emit(&s->out, OP_s_barrier, NO_OPERAND, NO_OPERAND, NO_OPERAND);
    if (is_global && is_rdna) emit(&s->out, OP_buffer_gl0_inv, NO_OPERAND, NO_OPERAND, NO_OPERAND);
}

void select_memory(Selector *s, Node *node) {
    if (node->op == IR_BARRIER || node->op == IR_FENCE) {
        select_fence(s, node);
        return;
    }
    Instruction access = {.origin = s->out.origin};
    Format format = format_for(node->access.space);
    if (node->op == IR_LOAD) access.dst[0] = define(s, node);
    if (access.dst[0].kind == OPERAND_SGPR) select_scalar_load(s, node, &access);
    else {
        set_address(s, format, node->operands[0], &access);
        if (node->op == IR_ATOMIC) select_atomic(s, node, format, &access);
        else access.opcode = transfer_opcode(format, node->op == IR_LOAD, node->access);
    }
    if (node->op == IR_STORE)
        access.src[SRC_DATA] =
            in_vgprs(s, use(s, node->operands[1]), node->access.bytes == 8 ? 2 : 1);
    /* A volatile load goes past the caches. */
    if (node->op == IR_LOAD && node->access.is_volatile && format == FORMAT_GLOBAL) {
        access.modifiers.glc = true;
        access.modifiers.dlc = machine_mode(s->compilation).target->generation >= 10;
    }
    emit_instruction(&s->out, &access);
}
