/* Reading LLVM IR. What changes no meaning, such as attributes and metadata, is passed over. */
#include "base/bits.h"
#include "difftest/llvm/module.h"

#include <ctype.h>
#include <setjmp.h>

enum { MOST_BLOCKS = 2000 };

typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    jmp_buf on_error;
    const char *at;   /* after the token */
    const char *word; /* the token; "" at the end of the file */
    Span span;
    LlFunction *function;
    Map values, blocks;
    LlValues named; /* to find those that are used but never defined */
    LlBlocks labels;
    unsigned unnamed; /* the number that LLVM gives to the next thing with no name */
} Reader;

static _Noreturn void refuse(Reader *r, const char *what) {
    diag_error(r->diag, r->span, "expected %s, but found '%s'", what, r->word);
    diag_help(r->diag, "wavesim works out the meaning of integer instructions, control flow, and "
                       "loads and stores in global memory only");
    longjmp(r->on_error, 1);
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("-$._", character));
}

static void advance(Reader *r) {
    for (r->at += strspn(r->at, " \t\n"); *r->at == ';'; r->at += strspn(r->at, " \t\n"))
        r->at += strcspn(r->at, "\n");
    const char *start = r->at;
    if (*r->at && strchr("%@!#", *r->at)) r->at++;
    if (*r->at == '"') {
        r->at += 1 + strcspn(r->at + 1, "\"\n");
        r->at += *r->at == '"';
    } else
        while (is_name_character(*r->at)) r->at++;
    if (r->at == start && *r->at) r->at++;
    r->word = arena_strndup(r->arena, start, (size_t)(r->at - start));
    r->span = span_at(r->source, (size_t)(start - r->source->text), (size_t)(r->at - start));
}

static bool is_at(const Reader *r, const char *word) {
    return string_equal(r->word, word);
}

static bool accept(Reader *r, const char *word) {
    if (!is_at(r, word)) return false;
    advance(r);
    return true;
}

static void expect(Reader *r, const char *word) {
    if (!accept(r, word)) refuse(r, arena_printf(r->arena, "'%s'", word));
}

static void skip_past(Reader *r, const char *word) {
    while (!accept(r, word))
        if (*r->word) advance(r);
        else expect(r, word);
}

/* Words such as `noundef`, `align 4` and `range(i32 0, 8)`. Returns whether one was `noalias`. */
static bool skip_attributes(Reader *r) {
    bool is_noalias = false;
    while (string_in_list(r->word, "noundef noalias nocapture readonly writeonly readnone nonnull "
                                   "inreg zeroext signext immarg align range captures nofree "
                                   "initializes dereferenceable dereferenceable_or_null")) {
        is_noalias |= is_at(r, "noalias");
        bool has_number = is_at(r, "align");
        advance(r);
        if (has_number) advance(r);
        for (int depth = accept(r, "("); depth && *r->word; advance(r))
            depth += is_at(r, "(") - is_at(r, ")");
    }
    return is_noalias;
}

typedef struct {
    uint8_t type, pointee;
} Typed;

static Typed read_type(Reader *r) {
    uint64_t width = 0;
    if (!is_at(r, "ptr") &&
        (r->word[0] != 'i' || element_parse(ELEMENT_UINT, r->word + 1, &width) || !width ||
         width > 64))
        refuse(r, "an integer type of up to 64 bits, or a pointer");
    advance(r);
    if (width && !is_at(r, "addrspace") && !is_at(r, "*")) return (Typed){(uint8_t)width, 0};
    if (!accept(r, "addrspace") || !accept(r, "(") || !accept(r, "1")) refuse(r, "addrspace(1)");
    expect(r, ")");
    if (width) expect(r, "*");
    return (Typed){LL_POINTER, (uint8_t)width};
}

/* A value may be named before it is defined. Until then it has no span. */
static LlValue *value_named(Reader *r, const char *name) {
    void **slot = map_slot(r->arena, &r->values, name, strlen(name));
    if (!*slot) {
        LlValue *value = *slot = NEW(r->arena, LlValue);
        value->name = name;
        VEC_PUSH(r->arena, &r->named, value);
    }
    return *slot;
}

static LlBlock *block_named(Reader *r, const char *name) {
    void **slot = map_slot(r->arena, &r->blocks, name, strlen(name));
    if (!*slot) {
        LlBlock *block = *slot = NEW(r->arena, LlBlock);
        block->name = name;
        VEC_PUSH(r->arena, &r->labels, block);
    }
    return *slot;
}

static void set_type(Reader *r, LlValue *value, uint8_t type) {
    if (value->type && value->type != type) refuse(r, "a value to keep one type");
    value->type = type;
}

static void read_operand(Reader *r, LlValue *user, uint8_t type) {
    uint64_t bits = is_at(r, "true");
    LlValue *value;
    if (r->word[0] == '%') set_type(r, value = value_named(r, r->word + 1), type);
    else if (string_in_list(r->word, "undef poison null")) {
        value = ll_constant(r->arena, type, 0);
        value->operation = LL_POISON;
    } else if (type != LL_POINTER && (string_in_list(r->word, "true false zeroinitializer") ||
                                      !element_parse(ELEMENT_LONG, r->word, &bits)))
        value = ll_constant(r->arena, type, bits);
    else refuse(r, "a value");
    VEC_PUSH(r->arena, &user->operands, value);
    advance(r);
}

static uint8_t read_typed_operand(Reader *r, LlValue *user) {
    uint8_t type = read_type(r).type;
    skip_attributes(r);
    read_operand(r, user, type);
    return type;
}

static void read_block_name(Reader *r, LlValue *user) {
    if (r->word[0] != '%') refuse(r, "a label");
    VEC_PUSH(r->arena, &user->blocks, block_named(r, r->word + 1));
    advance(r);
}

static void read_target(Reader *r, LlValue *user) {
    expect(r, "label");
    read_block_name(r, user);
}

static void read_flags(Reader *r, LlValue *value) {
    static const char *const words[] = {"nuw", "nsw", "exact", "disjoint", "nneg", "samesign"};
    for (bool any = true; any;) {
        value->is_volatile |= any = accept(r, "volatile");
        any |= accept(r, "inbounds") || accept(r, "nusw");
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (accept(r, words[i])) {
                value->flags |= 1 << i;
                any = true;
            }
    }
}

static LlOperation read_operation(Reader *r, LlOperation first, LlOperation last,
                                  const char *what) {
    for (LlOperation operation = first; operation <= last; operation++)
        if (accept(r, ll_word(operation))) return operation;
    refuse(r, what);
}

static void read_operand_of_type(Reader *r, LlValue *user, uint8_t type) {
    if (!is_at(r, arena_printf(r->arena, "i%u", type)))
        refuse(r, arena_printf(r->arena, "'i%u'", type));
    if (read_typed_operand(r, user) != type) refuse(r, "an integer");
}

static uint8_t read_call(Reader *r, LlValue *value) {
    skip_attributes(r);
    if (accept(r, "void")) refuse(r, "a function that wavesim knows");
    uint8_t type = read_type(r).type;
    if (type == LL_POINTER) refuse(r, "a function that gives an integer");
    LlOperation operation = LL_UMIN;
    for (;; operation++) {
        if (!ll_is_call(operation)) refuse(r, "a function that wavesim knows");
        const char *name = arena_printf(r->arena, "@%s", ll_word(operation));
        bool fits = operation >= LL_ITEM_ID ? type == 32 : operation != LL_BSWAP || type % 16 == 0;
        if (fits &&
            accept(r,
                   operation >= LL_ITEM_ID ? name : arena_printf(r->arena, "%s.i%u", name, type)))
            break;
    }
    value->operation = operation;
    unsigned count = operation < LL_FSHL ? 2 : operation < LL_CTPOP ? 3 : operation < LL_ITEM_ID;
    expect(r, "(");
    for (unsigned i = 0; i < count; i++) {
        if (i) expect(r, ",");
        read_operand_of_type(r, value, i && operation >= LL_ABS && operation <= LL_CTTZ ? 1 : type);
    }
    expect(r, ")");
    return type;
}

static uint8_t read_phi(Reader *r, LlValue *value) {
    Typed typed = read_type(r);
    value->pointee = typed.pointee;
    do {
        if (!accept(r, "[")) break;
        read_operand(r, value, typed.type);
        expect(r, ",");
        read_block_name(r, value);
        expect(r, "]");
    } while (accept(r, ","));
    return typed.type;
}

static void read_terminator(Reader *r, LlValue *value) {
    if (value->operation == LL_RET) expect(r, "void");
    if (value->operation >= LL_RET) return;
    if (!is_at(r, "label")) {
        if (value->operation == LL_BR) read_operand_of_type(r, value, 1);
        else if (read_typed_operand(r, value) == LL_POINTER) refuse(r, "an integer to switch on");
        expect(r, ",");
    }
    read_target(r, value);
    if (value->operation == LL_BR && value->operands.count) {
        expect(r, ",");
        read_target(r, value);
    }
    if (value->operation != LL_SWITCH) return;
    if (!value->operands.count) refuse(r, "a value to switch on");
    for (expect(r, "["); !accept(r, "]"); read_target(r, value)) {
        read_operand_of_type(r, value, value->operands.items[0]->type);
        expect(r, ",");
    }
}

static uint8_t read_memory_operation(Reader *r, LlValue *value) {
    uint8_t type = value->operation == LL_STORE ? read_typed_operand(r, value) : read_type(r).type;
    if (type < 8 || !is_power_of_two(type)) refuse(r, "an i8, i16, i32 or i64 in memory");
    expect(r, ",");
    if (read_typed_operand(r, value) != LL_POINTER) refuse(r, "an address");
    if (value->operation != LL_GEP) return value->operation == LL_LOAD ? type : LL_VOID;
    expect(r, ",");
    read_typed_operand(r, value);
    value->pointee = type;
    value->flags = 0;
    return LL_POINTER;
}

/* Returns the type of the result. */
static uint8_t read_instruction(Reader *r, LlValue *value) {
    if (accept(r, "tail") || is_at(r, "call")) {
        expect(r, "call");
        return read_call(r, value);
    }
    bool compares = accept(r, "icmp");
    if (compares) read_flags(r, value);
    LlOperation operation = value->operation =
        read_operation(r, compares ? LL_EQ : LL_ADD, compares ? LL_SGE : LL_UNREACHABLE,
                       "an instruction that wavesim knows");
    read_flags(r, value);
    if (ll_is_terminator(operation)) {
        read_terminator(r, value);
        return LL_VOID;
    }
    if (operation == LL_PHI) return read_phi(r, value);
    if (operation >= LL_GEP) return read_memory_operation(r, value);
    uint8_t type = read_typed_operand(r, value);
    if (operation == LL_FREEZE) return type;
    if (type == LL_POINTER || ll_is_call(operation)) refuse(r, "arithmetic on integers");
    if (operation >= LL_ZEXT && operation <= LL_TRUNC) {
        expect(r, "to");
        if ((type = read_type(r).type) == LL_POINTER) refuse(r, "a conversion between integers");
        return type;
    }
    expect(r, ",");
    if (operation != LL_SELECT) {
        read_operand(r, value, type);
        return operation >= LL_EQ ? 1 : type;
    }
    type = read_typed_operand(r, value);
    expect(r, ",");
    if (read_typed_operand(r, value) != type) refuse(r, "two values of one type");
    return type;
}

static const char *take_name(Reader *r, const char *written) {
    if (!written) return arena_printf(r->arena, "%u", r->unnamed++);
    uint64_t number;
    if (!element_parse(ELEMENT_UINT, written, &number)) r->unnamed = (unsigned)number + 1;
    return written;
}

static LlValue *define(Reader *r, const char *name) {
    LlValue *value = value_named(r, take_name(r, name));
    if (value->span.source) refuse(r, "a new name");
    value->span = r->span;
    return value;
}

static void skip_line(Reader *r) {
    r->at += strcspn(r->at, "\n");
    advance(r);
}

/* Debug information, and the order of use lists, which llvm-reduce writes. */
static void skip_remarks(Reader *r) {
    for (;; skip_line(r)) {
        const char *rest =
            r->at + (is_at(r, "tail") && string_starts_with(r->at, " call") ? strlen(" call") : 0);
        if (!string_starts_with(r->word, "#dbg_") && !is_at(r, "uselistorder") &&
            !string_starts_with(rest, " void @llvm.dbg."))
            return;
    }
}

/* A result that is given no name gets the next number. */
static void check_result_name(Reader *r, LlValue *value) {
    if (!value->name == (value->type == LL_VOID)) return;
    if (value->name) diag_error(r->diag, value->span, "this has no result to name");
    else {
        value->name = take_name(r, NULL);
        void **slot = map_slot(r->arena, &r->values, value->name, strlen(value->name));
        if (*slot) diag_error(r->diag, value->span, "write '%%%s =' before this", value->name);
        *slot = value;
    }
    if (diag_failed(r->diag)) longjmp(r->on_error, 1);
}

static void read_block(Reader *r) {
    bool has_label = *r->at == ':';
    LlBlock *block = block_named(r, take_name(r, has_label ? r->word : NULL));
    if (block->code.count) refuse(r, "a new label");
    if (r->function->blocks.count == MOST_BLOCKS) refuse(r, "at most 2000 blocks");
    VEC_PUSH(r->arena, &r->function->blocks, block);
    if (has_label) skip_past(r, ":");
    do {
        skip_remarks(r);
        LlValue *value = r->word[0] == '%' ? define(r, r->word + 1) : NEW(r->arena, LlValue);
        value->span = r->span;
        if (value->name) {
            advance(r);
            expect(r, "=");
        }
        set_type(r, value, read_instruction(r, value));
        check_result_name(r, value);
        value->parent = block;
        VEC_PUSH(r->arena, &block->code, value);
        /* Alignment, attribute groups and metadata end with the line. */
        if (is_at(r, ",") || r->word[0] == '#' || r->word[0] == '!') skip_line(r);
    } while (!ll_is_terminator(VEC_LAST(&block->code)->operation));
}

static void read_function(Reader *r) {
    for (expect(r, "("); !accept(r, ")"); accept(r, ",")) {
        Typed typed = read_type(r);
        bool is_noalias = skip_attributes(r), has_name = r->word[0] == '%';
        LlValue *parameter = define(r, has_name ? r->word + 1 : NULL);
        parameter->operation = LL_PARAMETER;
        parameter->type = typed.type;
        parameter->pointee = typed.pointee;
        parameter->is_noalias = is_noalias;
        VEC_PUSH(r->arena, &r->function->parameters, parameter);
        if (has_name) advance(r);
    }
    skip_past(r, "{");
    do {
        read_block(r);
        skip_remarks(r);
    } while (!is_at(r, "}"));
}

static bool check_names(const Reader *r) {
    Span file = span_of_file(r->source);
    VEC_FOR(value, &r->named)
        if (!(*value)->span.source)
            return diag_error(r->diag, file, "%%%s is never defined", (*value)->name);
    VEC_FOR(block, &r->labels)
        if (!(*block)->code.count)
            return diag_error(r->diag, file, "there is no block named %s", (*block)->name);
    return ll_is_well_formed(r->arena, r->function) ||
           diag_error(r->diag, file,
                      "a value does not dominate its uses, or a phi does not fit its edges");
}

static LlFunction *read_kernel(Reader *r, const char *kernel) {
    bool defines = false, is_kernel = false;
    for (advance(r); *r->word; advance(r)) {
        if (string_in_list(r->word, "define declare")) defines = is_at(r, "define");
        is_kernel |= defines && is_at(r, "amdgpu_kernel");
        if (r->word[0] != '@') continue;
        if (is_kernel && (!kernel || string_equal(r->word + 1, kernel))) {
            r->function->name = r->word + 1;
            advance(r);
            read_function(r);
            return check_names(r) ? r->function : NULL;
        }
        defines = is_kernel = false;
    }
    diag_error(r->diag, span_of_file(r->source), "there is no kernel%s%s", kernel ? " named " : "",
               kernel ? kernel : "");
    return NULL;
}

LlFunction *ll_read(Arena *arena, const Source *source, const char *kernel, Diag *diag) {
    Reader *r = NEW(arena, Reader);
    *r = (Reader){arena, source, diag, .at = source->text, .function = NEW(arena, LlFunction)};
    if (setjmp(r->on_error)) return NULL;
    return read_kernel(r, kernel);
}
