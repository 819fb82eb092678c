/* Walking the typed tree with a set of active lanes. */
#include "lowering/reference/walker.h"

/* The value in the active lanes. The caller gives it back. */
static Lanes *walk_expression(Walker *w, const Expr *expr);
static void walk_statement(Walker *w, const Stmt *statement);
static Lanes *walk_arguments_and_call(Walker *w, const Expr *expr);

Lanes *lanes_take(Walker *w) {
    Lanes *lanes = w->free_lanes ? w->free_lanes : NEW(&w->arena, Lanes);
    w->free_lanes = lanes->next_free;
    lanes->defined = 0;
    return lanes;
}

void lanes_give_back(Walker *w, Lanes *lanes) {
    lanes->next_free = w->free_lanes;
    w->free_lanes = lanes;
}

static void copy_active(const Walker *w, Lanes *to, const Lanes *from) {
    FOR_LANES(lane, w->active) to->value[lane] = from->value[lane];
    to->defined |= w->active;
}

static Lanes *same_in_all(Walker *w, uint64_t value) {
    Lanes *lanes = lanes_take(w);
    FOR_LANES(lane, w->active) lanes->value[lane] = value;
    return lanes;
}

static Lanes *slot_of(const Walker *w, const Variable *variable) {
    return w->slots.items[w->frame->first_slot + variable->slot];
}

static uint64_t address_of(Walker *w, const Variable *variable) {
    return variable->type->space == IN_CONSTANT ? object_for_variable(w, variable)
                                                : slot_of(w, variable)->value[0];
}

/* NULL for a variable that has no address. */
static Lanes *walk_address(Walker *w, const Expr *lvalue) {
    if (lvalue->kind == EXPR_DEREFERENCE) return walk_expression(w, lvalue->operands[0]);
    return lvalue->variable->is_in_memory ? same_in_all(w, address_of(w, lvalue->variable)) : NULL;
}

static Lanes *read_lvalue(Walker *w, const Expr *lvalue, const Lanes *address) {
    Lanes *value = lanes_take(w);
    if (address) {
        FOR_LANES(lane, w->active)
            value->value[lane] =
                object_load(w, lvalue->type, address->value[lane], lane, lvalue->span);
        return value;
    }
    const Lanes *slot = slot_of(w, lvalue->variable);
    FOR_LANES(lane, w->active & ~slot->defined)
        walker_stop(w, REFERENCE_UNDEFINED, lvalue->span, lane,
                    "'%s' is read before it is given a value", lvalue->variable->name);
    copy_active(w, value, slot);
    return value;
}

static Lanes *walk_assignment(Walker *w, const Expr *expr) {
    const Expr *target = expr->operands[0];
    Lanes *address = walk_address(w, target),
          *old = expr->kind == EXPR_UPDATE ? read_lvalue(w, target, address) : lanes_take(w);
    w->old_value = old;
    Lanes *value = walk_expression(w, expr->operands[1]);
    if (address) {
        /* Helper lanes write nothing that another work-item could see. */
        FOR_LANES(lane, w->active & (target->type->space == IN_PRIVATE ? UINT64_MAX : w->live))
            object_store(w, target->type, address->value[lane], lane, value->value[lane],
                         target->span);
        lanes_give_back(w, address);
    } else copy_active(w, slot_of(w, target->variable), value);
    lanes_give_back(w, expr->yields_old ? value : old);
    return expr->yields_old ? old : value;
}

static void discard(Walker *w, const Expr *expr) {
    while (expr->kind == EXPR_CAST && expr->type->kind == C_VOID) expr = expr->operands[0];
    /* A function may end without a value, as long as none is used. */
    if (expr->kind == EXPR_CALL) lanes_give_back(w, walk_arguments_and_call(w, expr));
    else if (expr->kind != EXPR_VARIABLE)
        lanes_give_back(w,
                        walk_expression(w, expr->type->kind == C_ARRAY ? expr->operands[0] : expr));
}

/* The active lanes in which the condition holds. */
static uint64_t walk_condition(Walker *w, const Expr *condition) {
    Lanes *value = walk_expression(w, condition);
    uint64_t holds = 0;
    FOR_LANES(lane, w->active) holds |= (uint64_t)(value->value[lane] != 0) << lane;
    lanes_give_back(w, value);
    return holds;
}

/* Runs one arm of &&, || or ?: in some lanes, and returns those that come out of it. */
static uint64_t walk_arm(Walker *w, uint64_t lanes, const Expr *arm, Lanes *result) {
    w->active = lanes;
    if (!lanes || !arm) return lanes;
    Lanes *value = walk_expression(w, arm);
    copy_active(w, result, value);
    lanes_give_back(w, value);
    return w->active;
}

static Lanes *walk_choice(Walker *w, const Expr *expr) {
    uint64_t holds = walk_condition(w, expr->operands[0]), fails = w->active & ~holds;
    Lanes *result = same_in_all(w, expr->kind == EXPR_OR);
    uint64_t first = walk_arm(w, holds, expr->kind == EXPR_OR ? NULL : expr->operands[1], result);
    w->active =
        first |
        walk_arm(w, fails, expr->kind == EXPR_AND ? NULL : expr->operands[expr->operand_count - 1],
                 result);
    return result;
}

/* Whether it computes with floats, and does not merely move them or their signs. */
static bool computes_with_floats(const Expr *expr) {
    if (!expr->operand_count || expr->operands[0]->type->kind != C_FLOAT) return false;
    if (expr->kind != EXPR_BUILTIN) return expr->kind == EXPR_BINARY;
    Builtin builtin = expr->builtin;
    if (builtin >= BUILTIN_CONVERT) return expr->type->kind != C_FLOAT;
    return (builtin >= BUILTIN_MIN && builtin <= BUILTIN_CLAMP) ||
           (builtin >= BUILTIN_FLOOR && builtin <= BUILTIN_FMA && builtin != BUILTIN_COPYSIGN);
}

static void apply_in_each_lane(Walker *w, const Expr *expr, Lanes *const *operands, Lanes *result) {
    bool flushes = w->reference->unit->flushes_denormals && computes_with_floats(expr);
    FOR_LANES(lane, w->active) {
        uint64_t values[MAX_BUILTIN_OPERANDS] = {0};
        for (unsigned i = 0; i < expr->operand_count; i++) {
            values[i] = operands[i]->value[lane];
            if (flushes) values[i] = arithmetic_flush(expr->operands[i]->type, values[i]);
        }
        const char *problem = arithmetic_apply(expr, values, &result->value[lane]);
        if (flushes) result->value[lane] = arithmetic_flush(expr->type, result->value[lane]);
        bool is_tolerated = w->frame->function->is_library ||
                            (problem == arithmetic_overflow && !w->reference->options.is_strict);
        if (problem && !is_tolerated)
            walker_stop(w, REFERENCE_UNDEFINED, expr->span, lane, "%s", problem);
    }
}

static Lanes *walk_operation(Walker *w, const Expr *expr) {
    Lanes *operands[MAX_BUILTIN_OPERANDS] = {0}, *result = lanes_take(w);
    for (unsigned i = 0; i < expr->operand_count; i++)
        operands[i] = walk_expression(w, expr->operands[i]);
    if (arithmetic_covers(expr)) apply_in_each_lane(w, expr, operands, result);
    else if (w->active) walk_wave_builtin(w, expr, operands, result);
    for (unsigned i = 0; i < expr->operand_count; i++) lanes_give_back(w, operands[i]);
    return result;
}

static Lanes *walk_arguments_and_call(Walker *w, const Expr *expr) {
    size_t first = w->slots.count;
    for (unsigned i = 0; i < expr->operand_count; i++)
        VEC_PUSH(&w->arena, &w->slots, walk_expression(w, expr->operands[i]));
    w->slots.count = first; /* where the callee's own slots will be */
    if (!w->frame->function->is_library) w->frame->call = expr->span;
    return walk_call(w, expr->function, expr->operand_count ? w->slots.items + first : NULL);
}

static Lanes *walk_load(Walker *w, const Expr *lvalue) {
    Lanes *address = walk_address(w, lvalue), *value = read_lvalue(w, lvalue, address);
    if (address) lanes_give_back(w, address);
    return value;
}

static Lanes *walk_expression(Walker *w, const Expr *expr) {
    Lanes *result;
    switch (expr->kind) {
    case EXPR_CONSTANT: return same_in_all(w, expr->bits);
    case EXPR_VARIABLE:
    case EXPR_DEREFERENCE:
        return expr->type->kind == C_ARRAY ? walk_address(w, expr) : walk_load(w, expr);
    case EXPR_ADDRESS: return same_in_all(w, address_of(w, expr->variable));
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_CONDITIONAL: return walk_choice(w, expr);
    case EXPR_COMMA: discard(w, expr->operands[0]); return walk_expression(w, expr->operands[1]);
    case EXPR_ASSIGN:
    case EXPR_UPDATE: return walk_assignment(w, expr);
    case EXPR_OLD_VALUE:
        result = lanes_take(w);
        copy_active(w, result, w->old_value);
        return result;
    case EXPR_CALL:
        result = walk_arguments_and_call(w, expr);
        FOR_LANES(lane, expr->type->kind == C_VOID ? 0 : w->active & ~result->defined)
            walker_stop(w, REFERENCE_UNDEFINED, expr->span, lane,
                        "'%s' ends without returning a value", expr->function->name);
        return result;
    default:
        if (expr->kind != EXPR_CAST || expr->type->kind != C_VOID) return walk_operation(w, expr);
        discard(w, expr);
        return lanes_take(w);
    }
}

static void set_first_value(Walker *w, const Variable *variable, const Type *type, uint32_t offset,
                            Lanes *value) {
    Type in_private = *type;
    in_private.space = IN_PRIVATE;
    if (variable->is_in_memory)
        FOR_LANES(lane, w->active)
            object_store(w, &in_private, address_of(w, variable) + offset, lane, value->value[lane],
                         variable->span);
    else copy_active(w, slot_of(w, variable), value);
    lanes_give_back(w, value);
}

static void walk_declaration(Walker *w, const Stmt *statement) {
    const Variable *variable = statement->variable;
    if (variable->is_in_memory)
        object_reset(w, address_of(w, variable), variable->type, statement->initializers.count);
    else slot_of(w, variable)->defined &= ~w->active;
    VEC_FOR(initializer, &statement->initializers)
        set_first_value(w, variable, initializer->value->type, initializer->offset,
                        walk_expression(w, initializer->value));
}

static void walk_list(Walker *w, const Stmt *first) {
    for (; first && w->active; first = first->next) walk_statement(w, first);
}

static void walk_if(Walker *w, const Stmt *statement) {
    uint64_t holds = walk_condition(w, statement->value), fails = w->active & ~holds;
    w->active = holds;
    walk_list(w, statement->body);
    uint64_t first = w->active;
    w->active = fails;
    walk_list(w, statement->otherwise);
    w->active |= first;
}

static void count_step(Walker *w, Span span) {
    if (++w->steps > w->reference->launch->max_steps)
        walker_stop(w, REFERENCE_STEP_LIMIT, span, (uint64_t)__builtin_ctzll(w->active),
                    "the wave is still running after %llu statements",
                    (unsigned long long)w->steps - 1);
}

static void walk_loop(Walker *w, const Stmt *loop) {
    Frame *frame = w->frame, outer = *frame;
    frame->broke = 0;
    for (frame->iteration = 1; w->active; frame->iteration++) {
        count_step(w, loop->span);
        if (loop->value && (frame->iteration > 1 || !loop->tests_last)) {
            uint64_t holds = walk_condition(w, loop->value);
            frame->broke |= w->active & ~holds;
            w->active = holds;
        }
        frame->continued = 0;
        walk_list(w, loop->body);
        w->active |= frame->continued;
        if (loop->step && w->active) discard(w, loop->step);
    }
    w->active = frame->broke;
    frame->broke = outer.broke;
    frame->continued = outer.continued;
    frame->iteration = outer.iteration;
}

static uint64_t lanes_that_match(const Stmt *arm, const Lanes *value, uint64_t among) {
    uint64_t lanes = 0;
    VEC_FOR(label, &arm->labels)
        FOR_LANES(lane, among) lanes |= (uint64_t)(value->value[lane] == *label) << lane;
    return lanes;
}

static void walk_switch(Walker *w, const Stmt *statement) {
    Lanes *value = walk_expression(w, statement->value);
    uint64_t entering = w->active, unmatched = entering, outer_broke = w->frame->broke;
    for (const Stmt *arm = statement->body; arm; arm = arm->next)
        unmatched &= ~lanes_that_match(arm, value, entering);
    w->frame->broke = w->active = 0;
    for (const Stmt *arm = statement->body; arm; arm = arm->next) {
        w->active |= lanes_that_match(arm, value, entering) | (arm->is_default ? unmatched : 0);
        if (arm->is_default) unmatched = 0;
        walk_list(w, arm->body);
    }
    w->active |= w->frame->broke | unmatched;
    w->frame->broke = outer_broke;
    lanes_give_back(w, value);
}

static void park(Walker *w, uint64_t *waiting) {
    *waiting |= w->active;
    w->active = 0;
}

static void walk_statement(Walker *w, const Stmt *statement) {
    Frame *frame = w->frame;
    count_step(w, statement->span);
    if (statement->number && w->reference->options.records_statements)
        VEC_PUSH(&w->arena, &w->events, {w->active, statement->number, frame->iteration});
    switch (statement->kind) {
    case STMT_EXPRESSION: discard(w, statement->value); break;
    case STMT_DECLARE: walk_declaration(w, statement); break;
    case STMT_BLOCK:
    case STMT_CASE: walk_list(w, statement->body); break;
    case STMT_IF: walk_if(w, statement); break;
    case STMT_LOOP: walk_loop(w, statement); break;
    case STMT_SWITCH: walk_switch(w, statement); break;
    case STMT_BREAK: park(w, &frame->broke); break;
    case STMT_CONTINUE: park(w, &frame->continued); break;
    case STMT_RETURN:
        walk_arm(w, w->active, statement->value, frame->result);
        park(w, &frame->returned);
    }
}

Lanes *walk_call(Walker *w, const Function *function, Lanes **arguments) {
    Frame *caller = w->frame;
    Frame frame = {.function = function,
                   .first_slot = w->slots.count,
                   .result = lanes_take(w),
                   .iteration = caller ? caller->iteration : 0,
                   .call = caller ? caller->call : function->span};
    size_t privates_in_use = w->privates_in_use;
    w->frame = &frame;
    for (size_t i = 0; i < function->variables.count; i++) {
        const Variable *variable = function->variables.items[i];
        Lanes *argument = i < function->parameter_count ? arguments[i] : NULL;
        VEC_PUSH(&w->arena, &w->slots, lanes_take(w));
        if (variable->is_in_memory)
            VEC_LAST(&w->slots)->value[0] = object_for_variable(w, variable);
        if (argument) set_first_value(w, variable, variable->type, 0, argument);
    }
    walk_list(w, function->body);
    w->active |= frame.returned;
    while (w->slots.count > frame.first_slot) lanes_give_back(w, w->slots.items[--w->slots.count]);
    w->privates_in_use = privates_in_use;
    w->frame = caller;
    return frame.result;
}
