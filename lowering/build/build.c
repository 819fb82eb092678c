/* A kernel's parameters, and the region that holds its body. */
#include "lowering/build/builder.h"
#include "lowering/passes.h"

enum { HIDDEN_BYTES = 256 };

static BufferUse buffer_use(const Variable *pointer) {
    if (pointer->type->base->space == IN_CONSTANT || pointer->loads == pointer->mentions)
        return USE_READ_ONLY;
    if (type_innermost(pointer->type->base)->is_const) return USE_READ_ONLY;
    return pointer->loads ? USE_READ_WRITE : USE_UNKNOWN;
}

static Node *add_parameter(Builder *b, const Variable *variable) {
    Arena *arena = b->compilation->arena;
    Kernel *kernel = b->compilation->kernel;
    const Type *type = variable->type, *pointee = type->base ? type_innermost(type->base) : NULL;
    uint32_t *size = &kernel->descriptor[AMDHSA_kernarg_size];
    Parameter parameter = {
        .kind = !pointee                     ? PARAMETER_VALUE
                : pointee->space == IN_LOCAL ? PARAMETER_LOCAL
                                             : PARAMETER_BUFFER,
        .name = variable->name,
        .type_name =
            pointee ? arena_printf(arena, "%s*",
                                   pointee->kind == C_BOOL ? "uchar" : type_name(arena, pointee))
                    : type_name(arena, type),
        .offset = (uint32_t)align_up(*size, type->size),
        .size = type->size,
    };
    if (parameter.kind == PARAMETER_LOCAL) parameter.pointee_align = pointee->size;
    if (parameter.kind == PARAMETER_BUFFER) {
        parameter.is_constant_space = pointee->space == IN_CONSTANT;
        parameter.use = buffer_use(variable);
    }
    VEC_PUSH(arena, &kernel->parameters, parameter);
    *size = parameter.offset + parameter.size;
    Node *value = build_kernarg(b, parameter.offset, parameter.size);
    return type->is_signed ? build_normalize(&b->at, type, value) : value;
}

static void add_hidden(Builder *b, const char *name, uint32_t offset, uint32_t size,
                       unsigned axes) {
    Arena *arena = b->compilation->arena;
    for (unsigned axis = 0; axis < axes; axis++) {
        const char *kind = axes == 1 ? name : arena_printf(arena, "%s_%c", name, "xyz"[axis]);
        VEC_PUSH(arena, &b->compilation->kernel->parameters,
                 {.kind = PARAMETER_HIDDEN,
                  .name = kind,
                  .type_name = "",
                  .offset = b->hidden_offset + offset + axis * size,
                  .size = size});
    }
}

static void add_hidden_if_used(Builder *b) {
    bool is_used = false;
    VEC_FOR(input, &b->compilation->ir->inputs)
        is_used |= (*input)->op == IR_KERNARG && (*input)->bits >= b->hidden_offset;
    b->compilation->kernel->descriptor[AMDHSA_kernarg_size] =
        b->hidden_offset + (is_used ? HIDDEN_BYTES : 0);
    if (!is_used) return;
#define HIDDEN(name, offset, size, axes) add_hidden(b, "hidden_" #name, offset, size, axes);
#include "lowering/build/hidden.def"
}

/* A helper lane that was never launched has no id, and borrows its quad's first. */
static void lend_ids_to_helpers(Builder *b) {
    Node *is_live = ir_unary(&b->at, IR_IS_LIVE, NULL);
    for (unsigned axis = 0; axis < 3; axis++) {
        Node *own = ir_leaf(&b->at, IR_LOCAL_ID, AS_I32, axis);
        b->local_ids[axis] =
            ir_select(&b->at, is_live, own, ir_emit(&b->at, IR_QUAD_SWIZZLE, 0, own, NULL, NULL));
    }
}

static void build(Compilation *compilation) {
    const Function *function = compilation->function;
    List outermost = {0};
    Frame launcher = {.function = function};
    Builder builder = {.compilation = compilation,
                       .at = {compilation, &outermost, NULL, function->span},
                       .frame = &launcher};
    compilation->ir = NEW(compilation->scratch, IrFunction);
    OpenRegion body = region_open(&builder, IR_BLOCK, NULL, (Assigned){0}, AS_VOID);
    compilation->ir->body = body.node;
    builder.kernel = &body;

    Node **arguments = NEW_ARRAY(compilation->scratch, Node *, function->parameter_count);
    for (size_t i = 0; i < function->parameter_count; i++)
        arguments[i] = add_parameter(&builder, function->variables.items[i]);
    builder.hidden_offset =
        (uint32_t)align_up(compilation->kernel->descriptor[AMDHSA_kernarg_size], 8);
    if (function->uses_quads) lend_ids_to_helpers(&builder);
    build_call(&builder, function, arguments);
    region_close(&builder, &body, ROLE_NONE, function->body->end);
    add_hidden_if_used(&builder);
}

const Pass build_pass = {"build", build, PASS_REQUIRED,
                         "inline every call, and make nested regions of values in SSA form"};
