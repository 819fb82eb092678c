/* Common subexpressions. A value can stand in for another while its own list is still open. */
#include "lowering/ir/ir.h"
#include "lowering/passes.h"

typedef struct {
    Arena tables;
    Map known;
    Indices open_lists;
    uint32_t list_count;
    uint32_t epoch; /* changes wherever memory may have */
    size_t reused;
} Finder;

static Node *find_or_remember(Finder *f, Node *node) {
    uint64_t key[5] = {(uint64_t)node->op | (uint64_t)node->type << 8, node->bits};
    if (node->op == IR_LOAD) {
        key[0] |= (uint64_t)f->epoch << 32;
        key[1] = (uint64_t)node->access.space | (uint64_t)node->access.bytes << 8 |
                 (uint64_t)node->access.is_signed << 16;
    }
    for (unsigned i = 0; i < 3 && node->operands[i]; i++) {
        const Node *operand = node->operands[i];
        key[2 + i] = operand->op == IR_CONSTANT ? operand->bits : (uintptr_t)operand;
        if (operand->op == IR_CONSTANT) key[0] |= (uint64_t)operand->type << (16 + 4 * i);
    }
    void **slot = map_slot(&f->tables, &f->known, key, sizeof key);
    const Node *earlier = *slot;
    if (!earlier || earlier->depth >= f->open_lists.count ||
        f->open_lists.items[earlier->depth] != earlier->number) {
        node->depth = (uint32_t)f->open_lists.count - 1;
        node->number = VEC_LAST(&f->open_lists);
        *slot = node;
    }
    return *slot;
}

static void visit_list(Finder *f, List *list) {
    VEC_PUSH(&f->tables, &f->open_lists, f->list_count++);
    FOR_NODES(node, list) {
        node_refresh(node);
        f->epoch += node_is(node, IS_EFFECT) || node->op == IR_LOOP;
        if (node_is(node, IS_REGION)) {
            visit_list(f, &node->region->arms[0]);
            visit_list(f, &node->region->arms[1]);
        }
        bool repeats = node_is(node, IS_PURE) || (node->op == IR_LOAD && !node->access.is_volatile);
        Node *earlier = repeats ? find_or_remember(f, node) : node;
        if (earlier == node) continue;
        node->replacement = earlier;
        list_remove(list, node);
        f->reused++;
    }
    f->open_lists.count--;
}

static void reuse_values(Compilation *compilation) {
    Finder finder = {0};
    visit_list(&finder, &compilation->ir->body->region->arms[0]);
    arena_free(&finder.tables);
    if (finder.reused)
        pass_fired(compilation, compilation->function->span, "%zu value%s had been computed before",
                   finder.reused, plural(finder.reused));
    else pass_kept(compilation, compilation->function->span, "no value is computed twice");
}

const Pass cse_pass = {"cse", reuse_values, PASS_OPTIMIZING, "compute or load each value once"};
