/* Changing a function, and checking what comes of it. */
#include "base/bits.h"
#include "difftest/llvm/module.h"

LlValue *ll_constant(Arena *arena, uint8_t type, uint64_t bits) {
    LlValue *value = NEW(arena, LlValue);
    *value = (LlValue){LL_CONSTANT, type, .bits = bits & low_bits(type)};
    return value;
}

void ll_replace_uses(const LlFunction *function, const LlValue *old, LlValue *fresh) {
    VEC_FOR(block, &function->blocks)
        VEC_FOR(value, &(*block)->code)
            VEC_FOR(operand, &(*value)->operands)
                if (*operand == old) *operand = fresh;
}

static void number_blocks(const LlFunction *function) {
    for (uint32_t i = 0; i < function->blocks.count; i++) function->blocks.items[i]->number = i;
}

/* Marks the blocks that no path from the first reaches without passing `avoided`. */
static void mark_cut_off(const LlFunction *function, const LlBlock *avoided, const LlBlock **stack,
                         bool *is_cut_off) {
    memset(is_cut_off, true, function->blocks.count);
    size_t depth = function->blocks.items[0] != avoided;
    stack[0] = function->blocks.items[0];
    is_cut_off[0] = !depth;
    while (depth) {
        const LlValue *last = ll_terminator(stack[--depth]);
        VEC_FOR(next, &last->blocks)
            if (*next != avoided && is_cut_off[(*next)->number]) {
                is_cut_off[(*next)->number] = false;
                stack[depth++] = *next;
            }
    }
}

const bool *ll_dominators(Arena *arena, const LlFunction *function) {
    size_t count = function->blocks.count;
    bool *dominates = NEW_ARRAY(arena, bool, count *count);
    const LlBlock **stack = NEW_ARRAY(arena, const LlBlock *, count);
    number_blocks(function);
    for (size_t i = 0; i < count; i++)
        mark_cut_off(function, function->blocks.items[i], stack, dominates + i * count);
    return dominates;
}

static size_t count_block(const LlBlocks *blocks, size_t end, const LlBlock *wanted) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++) count += blocks->items[i] == wanted;
    return count;
}

static size_t count_edges(const LlBlock *from, const LlBlock *to) {
    const LlBlocks *targets = &ll_terminator(from)->blocks;
    return count_block(targets, targets->count, to);
}

static bool same_value(const LlValue *a, const LlValue *b) {
    return a == b || (ll_is_constant(a) && a->operation == b->operation && a->bits == b->bits);
}

static bool phi_fits(const LlFunction *function, const LlValue *phi) {
    VEC_FOR(block, &function->blocks)
        if (count_edges(*block, phi->parent) !=
            count_block(&phi->blocks, phi->blocks.count, *block))
            return false;
    for (size_t i = 0; i < phi->blocks.count; i++)
        for (size_t j = 0; j < i; j++)
            if (phi->blocks.items[i] == phi->blocks.items[j] &&
                !same_value(phi->operands.items[i], phi->operands.items[j]))
                return false;
    return true;
}

bool ll_is_well_formed(Arena *arena, const LlFunction *function) {
    const bool *dominates = ll_dominators(arena, function);
    uint32_t number = 0;
    VEC_FOR(block, &function->blocks)
        VEC_FOR(value, &(*block)->code) (*value)->number = number++;
    VEC_FOR(block, &function->blocks) {
        if (count_edges(*block, function->blocks.items[0])) return false;
        bool allows_phi = block != function->blocks.items;
        VEC_FOR(each, &(*block)->code) {
            const LlValue *user = *each;
            bool is_phi = user->operation == LL_PHI;
            if (is_phi && !(allows_phi && phi_fits(function, user))) return false;
            allows_phi = is_phi;
            for (size_t i = 0; i < user->operands.count; i++) {
                const LlValue *value = user->operands.items[i];
                const LlBlock *where = is_phi ? user->blocks.items[i] : *block;
                if (value->parent &&
                    (!dominates[value->parent->number * function->blocks.count + where->number] ||
                     (!is_phi && value->parent == where && value->number >= user->number)))
                    return false;
            }
        }
    }
    return true;
}

static void remove_unreachable(Arena *arena, LlFunction *function) {
    bool *is_dead = NEW_ARRAY(arena, bool, function->blocks.count);
    number_blocks(function);
    mark_cut_off(function, NULL, NEW_ARRAY(arena, const LlBlock *, function->blocks.count),
                 is_dead);
    size_t kept = 0;
    VEC_FOR(block, &function->blocks) {
        if (is_dead[(*block)->number]) continue;
        function->blocks.items[kept++] = *block;
        for (LlValue **each = (*block)->code.items; (*each)->operation == LL_PHI; each++) {
            LlValue *phi = *each;
            size_t entries = 0;
            for (size_t i = 0; i < phi->blocks.count; i++) {
                LlBlock *from = phi->blocks.items[i];
                if (is_dead[from->number] ||
                    count_block(&phi->blocks, entries, from) >= count_edges(from, *block))
                    continue;
                phi->blocks.items[entries] = from;
                phi->operands.items[entries++] = phi->operands.items[i];
            }
            phi->blocks.count = phi->operands.count = entries;
        }
    }
    function->blocks.count = kept;
}

/* The one value, other than itself, that a phi can have; or NULL. */
static LlValue *only_value(const LlValue *phi) {
    LlValue *only = NULL;
    VEC_FOR(operand, &phi->operands) {
        if (*operand == phi) continue;
        if (only && !same_value(only, *operand)) return NULL;
        only = *operand;
    }
    return only;
}

static bool remove_trivial_phis(const LlFunction *function) {
    bool any = false;
    VEC_FOR(block, &function->blocks) {
        LlValues *code = &(*block)->code;
        for (size_t i = 0; code->items[i]->operation == LL_PHI;) {
            LlValue *only = only_value(code->items[i]);
            if (!only) {
                i++;
                continue;
            }
            ll_replace_uses(function, code->items[i], only);
            memmove(code->items + i, code->items + i + 1,
                    (--code->count - i) * sizeof *code->items);
            any = true;
        }
    }
    return any;
}

static void remove_unused(Arena *arena, const LlFunction *function) {
    LlValues work = {0};
    VEC_FOR(block, &function->blocks)
        VEC_FOR(value, &(*block)->code)
            if (((*value)->number = (*value)->type == LL_VOID)) VEC_PUSH(arena, &work, *value);
    while (work.count) {
        const LlValue *user = work.items[--work.count];
        VEC_FOR(operand, &user->operands)
            if ((*operand)->parent && !(*operand)->number) {
                (*operand)->number = true;
                VEC_PUSH(arena, &work, *operand);
            }
    }
    VEC_FOR(block, &function->blocks) {
        size_t kept = 0;
        VEC_FOR(value, &(*block)->code)
            if ((*value)->number) (*block)->code.items[kept++] = *value;
        (*block)->code.count = kept;
    }
}

void ll_clean(Arena *arena, LlFunction *function) {
    remove_unreachable(arena, function);
    while (remove_trivial_phis(function)) continue;
    remove_unused(arena, function);
}
