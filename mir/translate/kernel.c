/* How the function is launched. MIR has no kernel descriptor, so this makes one. */
#include "mir/translate/translator.h"

static bool is_false(const char *header, const char *key) {
    const char *value = mir_field(header, key);
    return value && string_starts_with(value, "false");
}

/* The field has a bit to keep denormal inputs, then one to keep results. The attribute is
 * "results,inputs", and the more specific one wins. */
static uint32_t denormal_mode(const Translator *t, const char *definition, bool is_f32) {
    const char *header = t->header,
               *value = is_f32 ? strstr(definition, "\"denormal-fp-math-f32\"=") : NULL;
    if (mir_field(header, "fp32-input-denormals"))
        return (uint32_t)!is_false(header,
                                   is_f32 ? "fp32-input-denormals" : "fp64-fp16-input-denormals") |
               (uint32_t)!is_false(header,
                                   is_f32 ? "fp32-output-denormals" : "fp64-fp16-output-denormals")
                   << 1;
    if (!value) value = strstr(definition, "\"denormal-fp-math\"=");
    if (!value) return 3;
    const char *results = strchr(value, '=') + 1,
               *comma = results + 1 + strcspn(results + !!*results, ",\"");
    bool keeps_results = !string_starts_with(results, "\"preserve-sign");
    bool keeps_inputs =
        *results && *comma == ',' ? !string_starts_with(comma, ",preserve-sign") : keeps_results;
    return keeps_inputs | (uint32_t)keeps_results << 1;
}

static void read_modes(const Translator *t, const char *definition, uint32_t *descriptor) {
    descriptor[AMDHSA_float_denorm_mode_32] = denormal_mode(t, definition, true);
    descriptor[AMDHSA_float_denorm_mode_16_64] = denormal_mode(t, definition, false);
    descriptor[AMDHSA_ieee_mode] =
        !is_false(t->header, "ieee") && !strstr(definition, "\"amdgpu-ieee\"=\"false\"");
    descriptor[AMDHSA_dx10_clamp] = !is_false(t->header, "dx10-clamp") &&
                                    !strstr(definition, "\"amdgpu-dx10-clamp\"=\"false\"");
}

static bool adopt_assembly(Translator *t, Kernel *kernel) {
    const Kernel *compiled =
        program_find_kernel(t->options->assembly, t->dump->function,
                            span_of_file(t->options->assembly->assembly), t->diag);
    if (!compiled) return false;
    if (compiled->is_snippet)
        return diag_error(t->diag, span_of_file(t->options->assembly->assembly),
                          "this assembly has no kernel descriptor");
    uint32_t entry = kernel->entry;
    *kernel = *compiled;
    kernel->entry = entry;
    return true;
}

bool mir_describe_kernel(Translator *t, Kernel *kernel) {
    Span span = mir_dump_span(t->file, t->dump);
    const char *definition = mir_module_definition(t->arena, t->file, t->dump->function);
    bool is_kernel = definition ? strstr(definition, " amdgpu_kernel ") != NULL : t->file->is_log;
    read_modes(t, definition ? definition : "", kernel->descriptor);
    if (t->options->is_fragment || (!is_kernel && !t->options->assembly)) {
        kernel->is_snippet = true;
        kernel->descriptor[AMDHSA_user_sgpr_kernarg_segment_ptr] = 1;
        kernel->descriptor[AMDHSA_group_segment_fixed_size] = MAX_LDS_BYTES;
        return true;
    }
    if (t->options->assembly) return adopt_assembly(t, kernel);
    if (!definition) {
        diag_error(t->diag, span, "this log does not give the parameters of '%s'",
                   t->dump->function);
        return diag_help(
            t->diag,
            "name the compiler's output with --assembly FILE.s, or log with -print-after-all");
    }
    kernel->descriptor[AMDHSA_group_segment_fixed_size] =
        mir_field(t->header, "ldsSize") ? mir_number_field(t->header, "ldsSize", 0)
                                        : mir_module_lds_bytes(t->file);
    if (!mir_module_describe_kernel(t->arena, t->file, definition, kernel, span, t->diag))
        return false;
    return t->file->is_log ? infer_launch_registers(t, definition, kernel)
                           : read_launch_registers(t, kernel);
}
