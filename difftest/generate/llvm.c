/* LLVM IR with any control flow. Each block starts with a phi for every variable, and ll_clean
 * removes those that are not needed.
 *
 * Every program ends, since an edge to an earlier block is taken only while a counter, which grows
 * at each such branch, is under a limit. */
#include "difftest/generate/shared.h"
#include "difftest/llvm/module.h"

enum { MOST_VARIABLES = 48, MOST_BLOCKS = 12, COUNTERS = 2, BODY_SLOTS = 2 };

typedef struct {
    uint8_t type;
    bool is_uniform; /* it is computed from uniform values only, though maybe in a divergent loop */
} Variable;

typedef struct {
    Draw *draw;
    LlFunction function;
    LlBlock *block;
    unsigned names, slots;
    /* The counters come first, and only branches change them. */
    Variable variables[MOST_VARIABLES];
    unsigned variable_count, ordinary_count;
    LlValue *current[MOST_VARIABLES];
    LlValue *at_end[MOST_BLOCKS][MOST_VARIABLES];
    LlValue *item, *input, *results; /* t, in[t], and the work-item's part of `out` */
} Builder;

static LlValue *constant_of(Builder *b, uint8_t type, uint64_t bits) {
    return ll_constant(b->draw->arena, type, bits);
}

static LlValue *parameter(const Builder *b, unsigned index) {
    return b->function.parameters.items[index];
}

/* Operands may be NULL. The caller must not draw them in the call, whose order C leaves open. */
static LlValue *emit(Builder *b, LlOperation operation, uint8_t type, LlValue *x, LlValue *y) {
    Arena *arena = b->draw->arena;
    LlValue *value = NEW(arena, LlValue);
    *value = (LlValue){operation, type, .pointee = 32, .parent = b->block};
    if (type)
        value->name = arena_printf(arena, "%c%u",
                                   type == 1   ? 'c'
                                   : type > 64 ? 'p'
                                               : 'x',
                                   b->names++);
    if (x) VEC_PUSH(arena, &value->operands, x);
    if (y) VEC_PUSH(arena, &value->operands, y);
    VEC_PUSH(arena, &b->block->code, value);
    return value;
}

static LlValue *with_constant(Builder *b, LlOperation operation, LlValue *x, uint64_t bits) {
    bool compares = operation >= LL_EQ && operation <= LL_SGE;
    return emit(b, operation, compares ? 1 : x->type, x, constant_of(b, x->type, bits));
}

static LlValue *convert(Builder *b, LlValue *value, uint8_t type) {
    if (value->type == type) return value;
    if (ll_is_constant(value)) return constant_of(b, type, value->bits);
    LlOperation widen = draw_construct(b->draw, CONSTRUCT_SIGNED, 30) ? LL_SEXT : LL_ZEXT;
    return emit(b, value->type > type ? LL_TRUNC : widen, type, value, NULL);
}

/* NULL if no variable suits. */
static LlValue *choose_variable(Builder *b, bool is_boolean, bool is_uniform) {
    LlValue *chosen = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < b->ordinary_count; i++)
        if (b->current[i] && (b->variables[i].type == 1) == is_boolean &&
            b->variables[i].is_uniform >= is_uniform && !draw_below(b->draw, ++count))
            chosen = b->current[i];
    return chosen;
}

static LlValue *integer(Builder *b, uint8_t type, bool is_uniform) {
    Draw *draw = b->draw;
    unsigned kind = draw_below(draw, 100);
    LlValue *value = kind < 60 ? choose_variable(b, false, is_uniform) : NULL;
    if (!value && !is_uniform && kind < 92) value = kind % 3 ? b->input : b->item;
    return convert(b, value ? value : parameter(b, 2 + kind % 2), type);
}

static LlValue *integer_or_constant(Builder *b, uint8_t type, bool is_uniform) {
    return draw_percent(b->draw, 45) ? constant_of(b, type, draw_value(b->draw))
                                     : integer(b, type, is_uniform);
}

static LlValue *comparison(Builder *b, bool is_uniform) {
    static const LlOperation plain[] = {LL_ULT, LL_ULT, LL_UGT, LL_UGE, LL_ULE, LL_EQ, LL_NE};
    Draw *draw = b->draw;
    uint8_t type = draw_construct(draw, CONSTRUCT_WIDE, 10) ? 64 : 32;
    LlValue *x = integer(b, type, is_uniform);
    if (draw_percent(draw, 30)) {
        LlValue *bits = with_constant(b, LL_AND, x, 1 + draw_below(draw, 3));
        return with_constant(b, draw_percent(draw, 50) ? LL_EQ : LL_NE, bits, 0);
    }
    if (draw_construct(draw, CONSTRUCT_UNTAKEN_ARM, 6)) return with_constant(b, LL_EQ, x, 54321);
    LlOperation operation = draw_construct(draw, CONSTRUCT_SIGNED, 25)
                                ? LL_SLT + draw_below(draw, 4)
                                : DRAW_ONE_OF(draw, plain);
    return emit(b, operation, 1, x, integer_or_constant(b, type, is_uniform));
}

static LlValue *boolean(Builder *b, bool is_uniform) {
    LlValue *value = draw_percent(b->draw, 45) ? choose_variable(b, true, is_uniform) : NULL;
    return value ? value : comparison(b, is_uniform);
}

static LlValue *condition(Builder *b) {
    if (draw_construct(b->draw, CONSTRUCT_UNTAKEN_ARM, 6))
        return constant_of(b, 1, draw_below(b->draw, 2));
    return boolean(b, draw_construct(b->draw, CONSTRUCT_UNIFORM_BRANCH, 45));
}

static LlValue *select_between(Builder *b, LlValue *x, LlValue *y, bool is_uniform) {
    is_uniform |= draw_percent(b->draw, 30);
    LlValue *value = emit(b, LL_SELECT, x->type, boolean(b, is_uniform), x);
    VEC_PUSH(b->draw->arena, &value->operands, y);
    return value;
}

static LlValue *next_boolean(Builder *b, LlValue *old, bool is_uniform) {
    Draw *draw = b->draw;
    unsigned kind = draw_below(draw, 10);
    if (kind < 2) return with_constant(b, LL_XOR, old, 1);
    if (kind < 3) return constant_of(b, 1, draw_below(draw, 2));
    if (kind < 7) return comparison(b, is_uniform || draw_percent(draw, 30));
    LlValue *other = boolean(b, is_uniform);
    return draw_construct(draw, CONSTRUCT_SELECT, 30)
               ? select_between(b, old, other, is_uniform)
               : emit(b, LL_AND + draw_below(draw, 3), 1, old, other);
}

static LlValue *next_integer(Builder *b, LlValue *old, bool is_uniform) {
    static const LlOperation plain[] = {LL_ADD, LL_ADD, LL_ADD, LL_XOR, LL_XOR,
                                        LL_SUB, LL_MUL, LL_OR,  LL_AND};
    Draw *draw = b->draw;
    uint8_t type = old->type;
    LlValue *x = draw_percent(draw, 70) ? old : integer(b, type, is_uniform);
    if (draw_construct(draw, CONSTRUCT_LOAD, 10)) {
        LlValue *index = with_constant(b, LL_AND, convert(b, x, 32), INPUT_ELEMENTS - 1);
        LlValue *address = emit(b, LL_GEP, LL_POINTER, parameter(b, 1), index);
        return convert(b, emit(b, LL_LOAD, 32, address, NULL), type);
    }
    if (draw_percent(draw, 8)) {
        LlOperation shift = LL_SHL + draw_below(draw, 3);
        return with_constant(b, shift, x, 1 + draw_below(draw, 7));
    }
    if (draw_construct(draw, CONSTRUCT_DIVISION, 3)) {
        LlOperation division = LL_UDIV + draw_below(draw, 4);
        return with_constant(b, division, x, 2 + draw_below(draw, 9));
    }
    LlValue *y = draw_construct(draw, CONSTRUCT_BOOLEAN, 12)
                     ? convert(b, boolean(b, is_uniform), type)
                     : integer_or_constant(b, type, is_uniform);
    if (draw_construct(draw, CONSTRUCT_SELECT, 25)) return select_between(b, x, y, is_uniform);
    if (draw_construct(draw, CONSTRUCT_BUILTIN, 6))
        return emit(b, LL_UMIN + draw_below(draw, 4), type, x, y);
    return draw_percent(draw, 10) ? y : emit(b, DRAW_ONE_OF(draw, plain), type, x, y);
}

static void store_slot(Builder *b, unsigned slot, LlValue *value) {
    if (value->type == 64) value = emit(b, LL_XOR, 64, value, with_constant(b, LL_LSHR, value, 32));
    value = convert(b, value, 32);
    emit(b, LL_STORE, LL_VOID, value,
         slot ? emit(b, LL_GEP, LL_POINTER, b->results, constant_of(b, 32, slot)) : b->results);
}

static void fill_block(Builder *b) {
    Draw *draw = b->draw;
    for (unsigned count = draw_below(draw, 4); count; count--) {
        unsigned index = COUNTERS + draw_below(draw, b->ordinary_count - COUNTERS);
        Variable variable = b->variables[index];
        b->current[index] = (variable.type == 1 ? next_boolean : next_integer)(b, b->current[index],
                                                                               variable.is_uniform);
        if (draw_construct(draw, CONSTRUCT_STORE, 12))
            store_slot(b, draw_below(draw, BODY_SLOTS), b->current[index]);
    }
}

static void end_kernel(Builder *b) {
    for (unsigned i = 0; i < b->variable_count; i++)
        if (i >= b->ordinary_count || draw_percent(b->draw, i < COUNTERS ? 30 : 85))
            store_slot(b, BODY_SLOTS + i, b->current[i]);
    emit(b, LL_RET, LL_VOID, NULL, NULL);
}

static LlValue *may_go_back(Builder *b) {
    Draw *draw = b->draw;
    LlValue **counter = &b->current[draw_below(draw, COUNTERS)];
    *counter = with_constant(b, LL_ADD, *counter, 1);
    draw_note(draw, CONSTRUCT_UNIFORM_COUNTER);
    unsigned kind = draw_below(draw, 10);
    LlValue *limit = kind < 4
                         ? constant_of(b, 32, 2 + draw_below(draw, 7))
                         : with_constant(b, LL_AND, kind < 8 ? b->input : integer(b, 32, true), 7);
    LlValue *has_fuel = emit(b, LL_ULT, 1, *counter, limit);
    return draw_percent(draw, kind < 4 ? 60 : 20) ? emit(b, LL_AND, 1, has_fuel, condition(b))
                                                  : has_fuel;
}

static LlBlock *later_block(Builder *b, unsigned index) {
    return b->function.blocks
        .items[index + 1 + draw_below(b->draw, b->function.blocks.count - index - 1)];
}

/* Every block but the last has an edge to the next, unless it returns. */
static void end_block(Builder *b, unsigned index, unsigned loop_percent, unsigned *header) {
    Draw *draw = b->draw;
    LlBlock **blocks = b->function.blocks.items;
    LlBlocks targets = {0};
    LlValue *last;
    VEC_PUSH(draw->arena, &targets, blocks[index + 1]);
    if (index && draw_percent(draw, loop_percent)) {
        if (!*header || !draw->weights[CONSTRUCT_SHARED_HEADER] || draw_percent(draw, 40))
            *header = 1 + draw_below(draw, index);
        LlValue *goes_back = may_go_back(b);
        bool inverts = draw_percent(draw, 25);
        VEC_PUSH(draw->arena, &targets, inverts ? blocks[*header] : blocks[index + 1]);
        if (!inverts) targets.items[0] = blocks[*header];
        last = emit(b, LL_BR, LL_VOID, inverts ? with_constant(b, LL_XOR, goes_back, 1) : goes_back,
                    NULL);
    } else if (draw_construct(draw, CONSTRUCT_SWITCH, 12)) {
        bool is_uniform = draw_construct(draw, CONSTRUCT_UNIFORM_BRANCH, 30);
        last = emit(b, LL_SWITCH, LL_VOID, with_constant(b, LL_AND, integer(b, 32, is_uniform), 3),
                    NULL);
        for (unsigned label = draw_below(draw, 2); label < 3; label++) {
            VEC_PUSH(draw->arena, &last->operands, constant_of(b, 32, label));
            VEC_PUSH(draw->arena, &targets, later_block(b, index));
        }
    } else {
        LlBlock *other = later_block(b, index);
        bool branches = other != blocks[index + 1];
        last = emit(b, LL_BR, LL_VOID, branches ? condition(b) : NULL, NULL);
        if (branches) {
            draw_note(draw, CONSTRUCT_IF);
            VEC_PUSH(draw->arena, &targets, other);
            /* Now and then the edge to the next block is the second, or leads elsewhere. */
            if (draw_percent(draw, 50)) {
                targets.items[1] =
                    draw_percent(draw, 15) ? later_block(b, index) : blocks[index + 1];
                targets.items[0] = other;
            }
        }
    }
    last->blocks = targets;
}

static void choose_variables(Builder *b) {
    Draw *draw = b->draw;
    b->ordinary_count = COUNTERS + 2 + draw_below(draw, 4);
    b->variable_count =
        draw_construct(draw, CONSTRUCT_PRESSURE, 4) ? MOST_VARIABLES : b->ordinary_count;
    for (unsigned i = 0; i < b->variable_count; i++) {
        Variable *variable = &b->variables[i];
        variable->is_uniform = i < COUNTERS || draw_percent(draw, 50);
        variable->type = i <= COUNTERS                                ? 32
                         : draw_percent(draw, 40)                     ? 1
                         : draw_construct(draw, CONSTRUCT_WIDE, 20)   ? 64
                         : draw_construct(draw, CONSTRUCT_NARROW, 20) ? 8 << draw_below(draw, 2)
                                                                      : 32;
    }
    b->slots = BODY_SLOTS + b->variable_count;
}

static void start_kernel(Builder *b) {
    Draw *draw = b->draw;
    bool is_noalias = draw_percent(draw, 40);
    VEC_FOR(argument, &draw->sample->launch.arguments) {
        LlValue *value = NEW(draw->arena, LlValue);
        bool is_buffer = argument->kind == PARAMETER_BUFFER;
        *value = (LlValue){LL_PARAMETER, is_buffer ? LL_POINTER : 32, 32,
                           .is_noalias = is_buffer && is_noalias, .name = argument->name};
        VEC_PUSH(draw->arena, &b->function.parameters, value);
    }
    b->item = emit(b, LL_ITEM_ID, 32, NULL, NULL);
    b->input = emit(b, LL_LOAD, 32, emit(b, LL_GEP, LL_POINTER, parameter(b, 1), b->item), NULL);
    b->results =
        emit(b, LL_GEP, LL_POINTER, parameter(b, 0), with_constant(b, LL_MUL, b->item, b->slots));
    b->item->name = "t";
    b->input->name = "v";
    b->results->name = "mine";
    for (unsigned i = 0; i < b->variable_count; i++) {
        Variable variable = b->variables[i];
        b->current[i] = i < COUNTERS ? constant_of(b, 32, 0)
                        : i < b->ordinary_count && draw_percent(draw, 50)
                            ? constant_of(b, variable.type, draw_below(draw, 4))
                        : variable.type == 1 ? comparison(b, variable.is_uniform)
                        : i < b->ordinary_count
                            ? integer(b, variable.type, variable.is_uniform)
                            : next_integer(b, integer(b, variable.type, true), variable.is_uniform);
    }
}

static void connect_phis(Builder *b) {
    for (size_t i = 0; i < b->function.blocks.count; i++) {
        LlBlock *from = b->function.blocks.items[i];
        VEC_FOR(to, &ll_terminator(from)->blocks)
            for (unsigned j = 0; j < b->ordinary_count; j++) {
                LlValue *phi = (*to)->code.items[j];
                VEC_PUSH(b->draw->arena, &phi->operands, b->at_end[i][j]);
                VEC_PUSH(b->draw->arena, &phi->blocks, from);
            }
    }
}

static void note_shapes(Builder *b) {
    const bool *dominates = ll_dominators(b->draw->arena, &b->function);
    bool is_header[MOST_BLOCKS] = {0};
    VEC_FOR(block, &b->function.blocks) {
        VEC_FOR(value, &(*block)->code)
            if ((*value)->operation == LL_PHI && (*value)->type == 1)
                draw_note(b->draw, CONSTRUCT_BOOLEAN_PHI);
        VEC_FOR(to, &ll_terminator(*block)->blocks) {
            uint32_t target = (*to)->number;
            if (target > (*block)->number) continue;
            draw_note(b->draw, dominates[target * b->function.blocks.count + (*block)->number]
                                   ? CONSTRUCT_LOOP
                                   : CONSTRUCT_IRREDUCIBLE);
            if (is_header[target]) draw_note(b->draw, CONSTRUCT_SHARED_HEADER);
            is_header[target] = true;
        }
    }
}

void generate_llvm(Draw *draw) {
    Builder *b = NEW(draw->arena, Builder);
    *b = (Builder){.draw = draw, .function.name = draw->sample->kernel};
    choose_variables(b);
    draw_grid(draw, true);
    draw_arguments(draw, b->slots);
    unsigned count = 4 + draw_below(draw, MOST_BLOCKS - 3), header = 0;
    unsigned loop_percent = 20 + draw_below(draw, 45);
    for (unsigned i = 0; i < count; i++) {
        VEC_PUSH(draw->arena, &b->function.blocks, NEW(draw->arena, LlBlock));
        VEC_LAST(&b->function.blocks)->name = i ? arena_printf(draw->arena, "b%u", i) : "entry";
    }
    for (unsigned i = 0; i < count; i++) {
        b->block = b->function.blocks.items[i];
        if (!i) start_kernel(b);
        for (unsigned j = 0; i && j < b->ordinary_count; j++)
            b->current[j] = emit(b, LL_PHI, b->variables[j].type, NULL, NULL);
        if (i) fill_block(b);
        if (i + 1 == count || (i + 2 == count && draw_construct(draw, CONSTRUCT_RETURN, 25)))
            end_kernel(b);
        else end_block(b, i, loop_percent, &header);
        memcpy(b->at_end[i], b->current, sizeof b->current);
    }
    connect_phis(b);
    ll_clean(draw->arena, &b->function);
    note_shapes(b);
    draw->sample->text = ll_print(draw->arena, &b->function);
}
