/* Atomics. The hardware's work on 32 bits, so narrower ones are a compare-and-swap loop. */
#include "lowering/build/builder.h"

static Node *emit_atomic(const Cursor *at, const Type *type, AtomicOp op, Node *address, Node *data,
                         Node *expected) {
    Node *node = ir_emit(at, IR_ATOMIC, 0, address, data, expected);
    node->access = (IrAccess){.space = (uint8_t)type->space, .bytes = 4, .atomic = (uint8_t)op};
    return node;
}

/* The word with the operation applied to one field of it. Only that field is right. */
static Node *updated_word(const Cursor *at, Builtin builtin, const Type *type, Node *word,
                          Node *shift, Node *data) {
    static const IrOp ops[] = {[BUILTIN_ATOMIC_ADD] = IR_ADD,
                               [BUILTIN_ATOMIC_SUB] = IR_SUB,
                               [BUILTIN_ATOMIC_AND] = IR_AND,
                               [BUILTIN_ATOMIC_OR] = IR_OR,
                               [BUILTIN_ATOMIC_XOR] = IR_XOR};
    bool is_extreme = builtin == BUILTIN_ATOMIC_MIN || builtin == BUILTIN_ATOMIC_MAX;
    if (is_extreme)
        data = ir_extreme(at, build_normalize(at, type, ir_binary(at, IR_LSHR, word, shift)), data,
                          type->is_signed, builtin == BUILTIN_ATOMIC_MAX);
    data = ir_binary(at, IR_SHL, data, shift);
    return is_extreme || builtin == BUILTIN_ATOMIC_XCHG ? data
                                                        : ir_binary(at, ops[builtin], word, data);
}

/* do new = old ^ ((old ^ op(old, data << shift)) & field); until it swaps in.
 * Lanes that share a word win one to a trip, the lowest first. */
static Node *build_part_word(Builder *b, const Expr *call, Node *address, Node *data) {
    const Cursor *at = &b->at;
    const Type *type = call->operands[0]->type->base;
    Node *low = address->type == AS_I64 ? ir_unary(at, IR_LOW, address) : address;
    Node *shift = ir_shift(at, IR_SHL, ir_binary(at, IR_AND, low, ir_int(at, 3)), 3);
    Node *field = ir_binary(at, IR_SHL, ir_int(at, (uint32_t)low_bits(8 * type->size)), shift);
    Node *aligned = ir_bitwise(at, IR_AND, address, ir_constant(at, address->type, ~UINT64_C(3)));
    Node *first = build_load(
        b, &(Type){.kind = C_INTEGER, .size = 4, .space = type->space, .is_volatile = true},
        aligned);

    OpenRegion done = region_open(b, IR_BLOCK, NULL, (Assigned){0}, AS_I32),
               again = region_open(b, IR_LOOP, NULL, (Assigned){0}, AS_I32);
    Node *old = again.node->region->phis.items[0];
    again.node->region->entry[0] = first;
    Node *changes =
        ir_binary(at, IR_XOR, old, updated_word(at, call->builtin, type, old, shift, data));
    Node *seen =
        emit_atomic(at, type, ATOMIC_CMPSWAP, aligned,
                    ir_binary(at, IR_XOR, old, ir_binary(at, IR_AND, changes, field)), old);
    Node *swapped = ir_compare(at, IF_EQUAL, seen, old);
    if (b->compilation->function->uses_quads)
        swapped = ir_binary(at, IR_OR, swapped, ir_not(at, ir_unary(at, IR_IS_LIVE, NULL)));
    region_exit(b, &done, swapped, seen, ROLE_LOOP_TEST);
    region_exit(b, &again, NULL, seen, ROLE_LOOP);
    region_close(b, &again, ROLE_END_LOOP, call->span);
    return build_normalize(
        at, type, ir_binary(at, IR_LSHR, region_close(b, &done, ROLE_END_LOOP, call->span), shift));
}

Node *build_atomic(Builder *b, const Expr *call, Node *const *operands) {
    static const AtomicOp ops[] = {
        [BUILTIN_ATOMIC_ADD] = ATOMIC_ADD,         [BUILTIN_ATOMIC_SUB] = ATOMIC_SUB,
        [BUILTIN_ATOMIC_MIN] = ATOMIC_UMIN,        [BUILTIN_ATOMIC_MAX] = ATOMIC_UMAX,
        [BUILTIN_ATOMIC_AND] = ATOMIC_AND,         [BUILTIN_ATOMIC_OR] = ATOMIC_OR,
        [BUILTIN_ATOMIC_XOR] = ATOMIC_XOR,         [BUILTIN_ATOMIC_XCHG] = ATOMIC_SWAP,
        [BUILTIN_ATOMIC_INC] = ATOMIC_ADD,         [BUILTIN_ATOMIC_DEC] = ATOMIC_SUB,
        [BUILTIN_ATOMIC_CMPXCHG] = ATOMIC_CMPSWAP,
    };
    const Type *type = call->operands[0]->type->base;
    AtomicOp op = ops[call->builtin];
    if (type->size < 4) return build_part_word(b, call, operands[0], operands[1]);
    if (op == ATOMIC_CMPSWAP)
        return emit_atomic(&b->at, type, op, operands[0], operands[2], operands[1]);
    if (type->is_signed)
        op = op == ATOMIC_UMIN ? ATOMIC_SMIN : op == ATOMIC_UMAX ? ATOMIC_SMAX : op;
    return emit_atomic(&b->at, type, op, operands[0], operands[1] ? operands[1] : ir_int(&b->at, 1),
                       NULL);
}
