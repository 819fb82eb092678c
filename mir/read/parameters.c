/* A kernel's parameters, from its LLVM IR. MIR does not list them. The hidden ones are laid out as
 * in LLVM's "User Guide for AMDGPU Backend". */
#include "mir/read/read.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_KERNARG_BYTES = 1 << 20, LOCAL_ADDRESS_SPACE = 3, CONSTANT_ADDRESS_SPACE = 4 };

static const char *next_string(Arena *arena, const char **list) {
    const char *open = strchr(*list, '"'), *close = open ? strchr(open + 1, '"') : NULL;
    if (!close) return "";
    *list = close + 1;
    return arena_strndup(arena, open + 1, (size_t)(close - open - 1));
}

static size_t parameter_length(const char *at) {
    size_t length = 0;
    for (int depth = 0; at[length] && (depth || !strchr(",)", at[length])); length++)
        depth += !!strchr("(<[{", at[length]) - !!strchr(")>]}", at[length]);
    return length;
}

static bool read_parameter(Arena *arena, const MirFile *file, const char *text,
                           Parameter *parameter, TypeLayout *layout) {
    const char *at = text, *by_reference = strstr(text, "byref("), *align = strstr(text, " align ");
    if (!mir_module_read_type(file, &at, layout)) return false;
    const char *type = arena_strndup(arena, text, (size_t)(at - text)), *name = strrchr(at, '%');
    uint32_t alignment = align ? (uint32_t)strtoul(align + strlen(" align "), NULL, 10) : 0;
    parameter->name =
        name && !isdigit((unsigned char)name[1]) && !strchr(name, ')') ? name + 1 : "";
    if (by_reference) {
        at = by_reference + strlen("byref(");
        if (!mir_module_read_type(file, &at, layout)) return false;
        if (alignment) layout->alignment = alignment;
    } else if (string_starts_with(type, "ptr") || string_ends_with(type, "*")) {
        const char *space = strstr(type, "addrspace(");
        unsigned long number = space ? strtoul(space + strlen("addrspace("), NULL, 10) : 0;
        parameter->kind = number == LOCAL_ADDRESS_SPACE ? PARAMETER_LOCAL : PARAMETER_BUFFER;
        parameter->is_constant_space = number == CONSTANT_ADDRESS_SPACE;
        parameter->pointee_align = alignment;
        if (parameter->is_constant_space || strstr(text, " readonly "))
            parameter->use = USE_READ_ONLY;
    } else if (string_in_list(type, "half float double")) parameter->type_name = type;
    return true;
}

/* Without the flag, it is the default of the LLVM that wrote the file: 5 since LLVM 18, which was
 * also the first to have address space 9 in its data layout. */
static bool uses_version_5(const char *ir) {
    static const char flag[] = "_code_object_version\", i32 ";
    const char *at = strstr(ir, flag);
    return at ? strtoul(at + strlen(flag), NULL, 10) >= 500 : strstr(ir, "-p9:") != NULL;
}

static void add_hidden(Arena *arena, Kernel *kernel, const char *name, uint32_t offset,
                       uint32_t size, unsigned axes) {
    for (unsigned axis = 0; axis < axes; axis++)
        VEC_PUSH(arena, &kernel->parameters,
                 {.kind = PARAMETER_HIDDEN,
                  .name = axes == 1 ? name : arena_printf(arena, "%s_%c", name, 'x' + axis),
                  .type_name = "",
                  .offset = offset + axis * size,
                  .size = size});
}

static void add_hidden_parameters(Arena *arena, const MirFile *file, Kernel *kernel,
                                  uint32_t start) {
    bool is_version_5 = uses_version_5(file->ir);
    kernel->descriptor[AMDHSA_kernarg_size] = start + (is_version_5 ? 256 : 56);
    add_hidden(arena, kernel, "hidden_global_offset", start + (is_version_5 ? 40 : 0), 8, 3);
    if (!is_version_5) return;
    add_hidden(arena, kernel, "hidden_block_count", start, 4, 3);
    add_hidden(arena, kernel, "hidden_group_size", start + 12, 2, 3);
    add_hidden(arena, kernel, "hidden_remainder", start + 18, 2, 3);
    add_hidden(arena, kernel, "hidden_grid_dims", start + 64, 2, 1);
    add_hidden(arena, kernel, "hidden_dynamic_lds_size", start + 120, 4, 1);
}

static void read_limits(Arena *arena, const MirFile *file, const char *definition, Kernel *kernel) {
    const char *range = strstr(definition, "\"amdgpu-flat-work-group-size\"=\"");
    if (range && (range = strchr(range, ',')))
        kernel->max_group_size =
            (uint32_t)MIN(MAX(strtoul(range + 1, NULL, 10), 1), MAX_GROUP_SIZE);
    kernel->needs_whole_groups = strstr(definition, "\"uniform-work-group-size\"=\"true\"") != NULL;
    const char *at = mir_module_attached(arena, file, definition, "!reqd_work_group_size !");
    for (unsigned axis = 0; axis < 3 && (at = strstr(at, "i32 ")); axis++, at++)
        kernel->required_group[axis] = (uint32_t)MIN(strtoul(at + 4, NULL, 10), MAX_GROUP_SIZE);
}

bool mir_module_describe_kernel(Arena *arena, const MirFile *file, const char *definition,
                                Kernel *kernel, Span span, Diag *diag) {
    const char *types = mir_module_attached(arena, file, definition, "!kernel_arg_type !"),
               *names = mir_module_attached(arena, file, definition, "!kernel_arg_name !"),
               *at = strchr(strchr(definition, '@'), '(');
    uint64_t end = 0;
    for (at = at ? at + 1 : ""; *at && !strchr(")\n", *at); at += strspn(at, ", ")) {
        const char *text = arena_strndup(arena, at, parameter_length(at)),
                   *name = next_string(arena, &names);
        Parameter parameter = {.type_name = next_string(arena, &types)};
        TypeLayout layout;
        if (!read_parameter(arena, file, text, &parameter, &layout) ||
            align_up(end, layout.alignment) + layout.size > MAX_KERNARG_BYTES)
            return diag_error(diag, span, "cannot lay out the parameter '%s' of '%s'", text,
                              kernel->name);
        if (*name) parameter.name = name;
        parameter.offset = (uint32_t)align_up(end, layout.alignment);
        parameter.size = (uint32_t)layout.size;
        end = parameter.offset + layout.size;
        VEC_PUSH(arena, &kernel->parameters, parameter);
        at += strlen(text);
    }
    kernel->has_metadata = true;
    add_hidden_parameters(arena, file, kernel, (uint32_t)align_up(end, 8));
    read_limits(arena, file, definition, kernel);
    return true;
}
