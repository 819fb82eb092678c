/* The meaning of LLVM IR, after its Language Reference. Undef counts as poison, and so does a
 * frozen one, since no single answer could be expected of either. */
#include "base/bits.h"
#include "difftest/llvm/module.h"
#include "difftest/sharing.h"

#include <inttypes.h>

/* Finding races takes some 50 bytes for each that is touched. */
enum { MOST_TOUCHED_MIB = 8 };

__extension__ typedef __int128 Exact;

typedef struct {
    uint64_t bits;   /* of a pointer, the offset in its buffer */
    uint32_t buffer; /* of a pointer, the argument's index */
    bool is_poison;
} Datum;

typedef struct {
    const Launch *launch;
    Diag *diag;
    Datum *data, *incoming;
    Sharing sharing;
    uint64_t group, item;
    uint32_t ids[LL_GROUP_ID_Z - LL_ITEM_ID + 1];
} Item;

static bool undefined(const Item *item, const LlValue *value, const char *why) {
    return diag_error(item->diag, value->span, "work-item %" PRIu64 ": %s", item->item, why);
}

static Datum operand(const Item *item, const LlValue *user, size_t index) {
    if (index >= user->operands.count) return (Datum){0};
    const LlValue *value = user->operands.items[index];
    return ll_is_constant(value) ? (Datum){value->bits, 0, value->operation == LL_POISON}
                                 : item->data[value->number];
}

/* For add, sub, mul and shl, on operands that are extended one way or the other. */
static Exact unbounded(LlOperation operation, Exact a, Exact b) {
    __extension__ typedef unsigned __int128 Wrapping;
    return operation == LL_ADD   ? a + b
           : operation == LL_SUB ? a - b
           : operation == LL_MUL ? (Exact)((Wrapping)a * (Wrapping)b)
           : operation == LL_SHL ? (Exact)((Wrapping)a << (b & 63))
                                 : a;
}

static uint64_t calculate(LlOperation operation, uint64_t a, uint64_t b, int64_t x, int64_t y) {
    switch (operation) {
    case LL_UDIV: return a / b;
    case LL_SDIV: return (uint64_t)(x / y);
    case LL_UREM: return a % b;
    case LL_SREM: return (uint64_t)(x % y);
    case LL_AND: return a & b;
    case LL_OR: return a | b;
    case LL_XOR: return a ^ b;
    case LL_LSHR: return a >> (b & 63);
    case LL_ASHR: return (uint64_t)(x >> (b & 63));
    case LL_EQ: return a == b;
    case LL_NE: return a != b;
    case LL_ULT: return a < b;
    case LL_ULE: return a <= b;
    case LL_UGT: return a > b;
    case LL_UGE: return a >= b;
    case LL_SLT: return x < y;
    case LL_SLE: return x <= y;
    case LL_SGT: return x > y;
    case LL_SGE: return x >= y;
    case LL_SEXT: return (uint64_t)x;
    default: return (uint64_t)unbounded(operation, a, b);
    }
}

static bool breaks_promise(const LlValue *value, uint64_t a, uint64_t b, int64_t x, int64_t y,
                           uint64_t result) {
    LlOperation operation = value->operation;
    unsigned flags = value->flags;
    if (operation >= LL_SHL && operation <= LL_ASHR && b >= value->type) return true;
    bool is_inexact = operation == LL_UDIV   ? a % b != 0
                      : operation == LL_SDIV ? x % y != 0
                                             : (a & low_bits(b & 63)) != 0;
    return (flags & LL_NUW && unbounded(operation, a, b) != (Exact)result) ||
           (flags & LL_NSW && unbounded(operation, x, y) != sign_extend(result, value->type)) ||
           (flags & LL_EXACT && is_inexact) || (flags & LL_DISJOINT && (a & b)) ||
           (flags & LL_NNEG && x < 0) || (flags & LL_SAMESIGN && (x < 0) != (y < 0));
}

static bool run_arithmetic(const Item *item, const LlValue *value, Datum *result) {
    Datum a = operand(item, value, 0), b = operand(item, value, 1);
    unsigned width = MIN(value->operands.items[0]->type, 64);
    int64_t x = sign_extend(a.bits, width), y = sign_extend(b.bits, width);
    LlOperation operation = value->operation;
    if (operation >= LL_UDIV && operation <= LL_SREM) {
        bool is_signed = operation == LL_SDIV || operation == LL_SREM;
        if (b.is_poison || !b.bits) return undefined(item, value, "this may divide by zero");
        if (is_signed && y == -1 && (a.is_poison || a.bits == UINT64_C(1) << (width - 1)))
            return undefined(item, value, "this division may overflow");
    }
    uint64_t bits = calculate(operation, a.bits, b.bits, x, y) & low_bits(value->type);
    *result = (Datum){
        bits, 0, a.is_poison || b.is_poison || breaks_promise(value, a.bits, b.bits, x, y, bits)};
    return true;
}

/* Reverses the order of the `unit`-bit pieces. */
static uint64_t reverse(uint64_t bits, unsigned width, unsigned unit) {
    uint64_t result = 0;
    for (unsigned at = 0; at < width; at += unit)
        result = result << unit | (bits >> at & low_bits(unit));
    return result;
}

static uint64_t calculate_intrinsic(LlOperation operation, unsigned width, uint64_t a, uint64_t b,
                                    uint64_t c) {
    Exact x = sign_extend(a, width), y = sign_extend(b, width), most = low_bits(width - 1);
    unsigned shift = c % width;
    switch (operation) {
    case LL_UMIN: return MIN(a, b);
    case LL_UMAX: return MAX(a, b);
    case LL_SMIN: return x < y ? a : b;
    case LL_SMAX: return x > y ? a : b;
    case LL_UADD_SAT: return a + MIN(b, low_bits(width) - a);
    case LL_USUB_SAT: return a - MIN(a, b);
    case LL_SADD_SAT: return (uint64_t)MAX(MIN(x + y, most), -most - 1);
    case LL_SSUB_SAT: return (uint64_t)MAX(MIN(x - y, most), -most - 1);
    case LL_ABS: return x < 0 ? -a : a;
    case LL_CTLZ: return a ? (unsigned)__builtin_clzll(a) - (64 - width) : width;
    case LL_CTTZ: return a ? (unsigned)__builtin_ctzll(a) : width;
    case LL_FSHL: return shift ? a << shift | b >> (width - shift) : a;
    case LL_FSHR: return shift ? b >> shift | a << (width - shift) : b;
    case LL_CTPOP: return count_bits(a);
    default: return reverse(a, width, operation == LL_BSWAP ? 8 : 1);
    }
}

static Datum run_intrinsic(const Item *item, const LlValue *call) {
    Datum a = operand(item, call, 0), b = operand(item, call, 1), c = operand(item, call, 2);
    LlOperation operation = call->operation;
    /* The second operand of abs, ctlz and cttz says that their one odd input gives poison. */
    uint64_t odd_input = operation == LL_ABS ? UINT64_C(1) << (call->type - 1) : 0;
    bool is_odd = operation >= LL_ABS && operation <= LL_CTTZ && b.bits && a.bits == odd_input;
    return (Datum){calculate_intrinsic(operation, call->type, a.bits, b.bits, c.bits) &
                       low_bits(call->type),
                   0, a.is_poison || b.is_poison || c.is_poison || is_odd};
}

static bool run_access(Item *item, const LlValue *value, Datum *result) {
    bool stores = value->operation == LL_STORE;
    Datum stored = operand(item, value, 0), address = operand(item, value, stores);
    unsigned size = (stores ? value->operands.items[0]->type : value->type) / 8;
    if (address.is_poison || stored.is_poison)
        return undefined(item, value, "an operand of this access is undef or poison");
    const Argument *buffer = &item->launch->arguments.items[address.buffer];
    if (address.bits >= buffer->size || size > buffer->size - address.bits || address.bits % size)
        return undefined(item, value, "this access is outside its buffer, or is not aligned");
    Touch touch = {(uint64_t)address.buffer << 40 | address.bits,
                   size,
                   stores ? ACCESS_STORE : ACCESS_LOAD,
                   item->item,
                   item->group,
                   0};
    if (!sharing_touch(&item->sharing, touch))
        return undefined(item, value, "this access races with another work-item's");
    if (item->sharing.words.count > (MOST_TOUCHED_MIB << 20) / 4)
        return diag_error(item->diag, value->span,
                          "this run touches over %d MiB, the limit for interpreting LLVM IR",
                          MOST_TOUCHED_MIB);
    if (stores) store_bytes(buffer->bytes + address.bits, size, stored.bits);
    else *result = (Datum){.bits = load_bytes(buffer->bytes + address.bits, size)};
    return true;
}

static bool run_instruction(Item *item, const LlValue *value) {
    Datum *result = &item->data[value->number], first = operand(item, value, 0);
    switch (value->operation) {
    case LL_PHI: return true;
    case LL_FREEZE: *result = first; return true;
    case LL_SELECT:
        *result = operand(item, value, first.bits ? 1 : 2);
        result->is_poison |= first.is_poison;
        return true;
    case LL_GEP: {
        Datum index = operand(item, value, 1);
        first.bits += (uint64_t)sign_extend(index.bits, MIN(value->operands.items[1]->type, 64)) *
                      (value->pointee / 8);
        first.is_poison |= index.is_poison;
        *result = first;
        return true;
    }
    case LL_LOAD:
    case LL_STORE: return run_access(item, value, result);
    default: break;
    }
    if (!ll_is_call(value->operation)) return run_arithmetic(item, value, result);
    *result = value->operation >= LL_ITEM_ID
                  ? (Datum){.bits = item->ids[value->operation - LL_ITEM_ID]}
                  : run_intrinsic(item, value);
    return true;
}

/* All the phis read before any is written. */
static void enter_block(Item *item, const LlBlock *from, const LlBlock *to) {
    size_t count = 0;
    for (LlValue **phi = to->code.items; (*phi)->operation == LL_PHI; phi++) {
        size_t edge = 0;
        while ((*phi)->blocks.items[edge] != from) edge++;
        item->incoming[count++] = operand(item, *phi, edge);
    }
    while (count--) item->data[to->code.items[count]->number] = item->incoming[count];
}

static const LlBlock *choose_successor(const Item *item, const LlValue *branch) {
    uint64_t bits = operand(item, branch, 0).bits;
    if (branch->operation == LL_BR) return branch->blocks.items[branch->operands.count && !bits];
    for (size_t i = 1; i < branch->operands.count; i++)
        if (operand(item, branch, i).bits == bits) return branch->blocks.items[i];
    return branch->blocks.items[0];
}

static bool run_item(Item *item, const LlFunction *function) {
    uint64_t steps = 0;
    for (const LlBlock *block = function->blocks.items[0];;) {
        for (size_t i = 0; i + 1 < block->code.count; i++)
            if (!run_instruction(item, block->code.items[i])) return false;
        const LlValue *last = ll_terminator(block);
        if (last->operation == LL_RET) return true;
        if (last->operation == LL_UNREACHABLE) return undefined(item, last, "this is reached");
        if (operand(item, last, 0).is_poison)
            return undefined(item, last, "this branches on undef or poison");
        if ((steps += block->code.count) > item->launch->max_steps)
            return undefined(item, last, "it is still running at the step limit");
        const LlBlock *next = choose_successor(item, last);
        enter_block(item, block, next);
        block = next;
    }
}

static bool bind_arguments(Item *item, const LlFunction *function) {
    const Launch *launch = item->launch;
    bool fits = launch->arguments.count == function->parameters.count;
    for (uint32_t i = 0; fits && i < launch->arguments.count; i++) {
        const Argument *argument = &launch->arguments.items[i];
        unsigned type = function->parameters.items[i]->type;
        fits = type == LL_POINTER
                   ? argument->kind == PARAMETER_BUFFER
                   : argument->kind == PARAMETER_VALUE && argument->size == (type + 7) / 8;
        item->data[i].buffer = type == LL_POINTER ? i : 0;
        if (fits && type != LL_POINTER)
            item->data[i].bits = load_bytes(argument->bytes, argument->size) & low_bits(type);
    }
    return fits || diag_error(item->diag, launch->span, "the arguments do not fit kernel '%s'",
                              function->name);
}

bool ll_run(Arena *arena, const LlFunction *function, const Launch *launch, Diag *diag) {
    uint32_t count = 0;
    VEC_FOR(parameter, &function->parameters) (*parameter)->number = count++;
    VEC_FOR(block, &function->blocks)
        VEC_FOR(value, &(*block)->code) (*value)->number = count++;
    Item item = {launch, diag, NEW_ARRAY(arena, Datum, count), NEW_ARRAY(arena, Datum, count),
                 .sharing.arena = arena};
    if (!bind_arguments(&item, function)) return false;
    for (; item.group < launch_group_count(launch); item.group++) {
        GroupShape shape = launch_group_shape(launch, item.group);
        for (uint32_t i = 0; i < shape.item_count; i++, item.item++) {
            for (uint32_t axis = 0, rest = i; axis < 3; rest /= shape.size[axis++]) {
                item.ids[axis] = rest % shape.size[axis];
                item.ids[LL_GROUP_ID - LL_ITEM_ID + axis] = shape.id[axis];
            }
            if (!run_item(&item, function)) return false;
        }
    }
    return true;
}

const Launch *ll_expect(Arena *arena, const Source *source, const char *kernel, const Launch *start,
                        Diag *diag) {
    const LlFunction *function = ll_read(arena, source, kernel, diag);
    Launch *launch = NEW(arena, Launch);
    return function && launch_copy(arena, start, launch, diag) &&
                   ll_run(arena, function, launch, diag)
               ? launch
               : NULL;
}
