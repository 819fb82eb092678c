#include "base/bits.h"
#include "difftest/llvm/module.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    Text text;
    bool is_opaque; /* the input had `ptr`, so what its pointers point to is not known */
} Printer;

/* Numbers would have to stay in sequence, so they get a letter. */
static void add_name(Printer *p, const char *sigil, const char *name) {
    text_printf(&p->text, "%s%s%s", sigil, isdigit((unsigned char)*name) ? "_" : "", name);
}

static void add_type(Printer *p, const LlValue *value) {
    while (value->operation == LL_SELECT || value->operation == LL_FREEZE)
        value = VEC_LAST(&value->operands);
    if (value->type != LL_POINTER) text_printf(&p->text, "i%u", value->type);
    else if (p->is_opaque) text_add(&p->text, "ptr addrspace(1)");
    else text_printf(&p->text, "i%u addrspace(1)*", value->pointee ? value->pointee : 32);
}

static void add_value(Printer *p, const LlValue *value) {
    if (!ll_is_constant(value)) add_name(p, "%", value->name);
    else if (value->operation == LL_POISON) text_add(&p->text, "poison");
    else if (value->type == 1) text_add(&p->text, value->bits ? "true" : "false");
    else text_printf(&p->text, "%" PRId64, sign_extend(value->bits, value->type));
}

static void add_typed(Printer *p, const LlValue *value) {
    add_type(p, value);
    text_add(&p->text, " ");
    add_value(p, value);
}

static void add_operands(Printer *p, const LlValue *user, size_t count, bool repeats_types) {
    for (size_t i = 0; i < count; i++) {
        text_add(&p->text, i ? ", " : "");
        (i && !repeats_types ? add_value : add_typed)(p, user->operands.items[i]);
    }
}

static void add_callee(Text *text, const LlValue *call) {
    text_printf(text, "i%u @%s", call->type, ll_word(call->operation));
    if (call->operands.count) text_printf(text, ".i%u", call->type);
}

static void add_terminator(Printer *p, const LlValue *value) {
    bool is_switch = value->operation == LL_SWITCH;
    add_operands(p, value, MIN(value->operands.count, 1), true);
    for (size_t i = 0; i < value->blocks.count; i++) {
        if (is_switch && i) add_typed(p, value->operands.items[i]);
        add_name(p, value->operands.count ? ", label %" : "label %", value->blocks.items[i]->name);
        if (is_switch) text_add(&p->text, i ? " " : " [ ");
    }
    text_add(&p->text, is_switch ? "]" : value->operation == LL_RET ? "void" : "");
}

static void add_phi(Printer *p, const LlValue *phi) {
    add_type(p, phi);
    for (size_t i = 0; i < phi->operands.count; i++) {
        text_add(&p->text, i ? ", [ " : " [ ");
        add_value(p, phi->operands.items[i]);
        add_name(p, ", %", phi->blocks.items[i]->name);
        text_add(&p->text, " ]");
    }
}

static void add_instruction(Printer *p, const LlValue *value) {
    static const char *const flags[] = {"nuw ", "nsw ", "exact ", "disjoint ", "nneg ", ""};
    Text *text = &p->text;
    LlOperation operation = value->operation;
    text_add(text, "  ");
    if (value->name) add_name(p, "%", value->name);
    text_add(text, value->name ? " = " : "");
    if (ll_is_call(operation)) {
        text_add(text, "call ");
        add_callee(text, value);
        text_add(text, "(");
        add_operands(p, value, value->operands.count, true);
        text_add(text, ")");
        return;
    }
    if (operation >= LL_EQ && operation <= LL_SGE)
        text_add(text, value->flags & LL_SAMESIGN ? "icmp samesign " : "icmp ");
    text_printf(text, "%s %s", ll_word(operation), value->is_volatile ? "volatile " : "");
    FOR_LANES(flag, value->flags) text_add(text, flags[flag]);
    if (operation == LL_LOAD || operation == LL_GEP)
        text_printf(text, "i%u, ", operation == LL_LOAD ? value->type : value->pointee);
    if (ll_is_terminator(operation)) add_terminator(p, value);
    else if (operation == LL_PHI) add_phi(p, value);
    else add_operands(p, value, value->operands.count, operation >= LL_SELECT);
    if (operation >= LL_ZEXT && operation <= LL_TRUNC) text_printf(text, " to i%u", value->type);
}

static void declare(Text *text, const LlValue *call) {
    Text line = {.arena = text->arena};
    text_add(&line, "declare ");
    add_callee(&line, call);
    text_add(&line, "(");
    for (size_t i = 0; i < call->operands.count; i++)
        text_printf(&line, "%si%u", i ? ", " : "", call->operands.items[i]->type);
    text_add(&line, ")\n");
    if (!strstr(text_string(text), text_string(&line))) text_add(text, text_string(&line));
}

const char *ll_print(Arena *arena, const LlFunction *function) {
    Printer p = {.text.arena = arena};
    VEC_FOR(block, &function->blocks)
        VEC_FOR(value, &(*block)->code)
            if (ll_is_call((*value)->operation)) declare(&p.text, *value);
    VEC_FOR(parameter, &function->parameters)
        p.is_opaque |= (*parameter)->type == LL_POINTER && !(*parameter)->pointee;
    text_printf(&p.text, "define amdgpu_kernel void @%s(", function->name);
    VEC_FOR(parameter, &function->parameters) {
        text_add(&p.text, parameter == function->parameters.items ? "" : ", ");
        add_type(&p, *parameter);
        add_name(&p, (*parameter)->is_noalias ? " noalias %" : " %", (*parameter)->name);
    }
    text_add(&p.text, ") {\n");
    VEC_FOR(block, &function->blocks) {
        /* The first block needs its label only for a phi. */
        bool is_named = block != function->blocks.items;
        VEC_FOR(next, &ll_terminator(*block)->blocks)
            is_named |= (*next)->code.items[0]->operation == LL_PHI;
        if (is_named) add_name(&p, "", (*block)->name);
        text_add(&p.text, is_named ? ":\n" : "");
        VEC_FOR(value, &(*block)->code) {
            add_instruction(&p, *value);
            text_add(&p.text, "\n");
        }
    }
    text_add(&p.text, "}\n");
    return text_string(&p.text);
}
