/* From what the user wrote after --compiler to the words that are run. */
#include "base/file.h"
#include "cli/compiler/invocation.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60, MAX_TIMEOUT_SECONDS = 24 * 60 * 60 };

static bool mentions(const Compiler *compiler, const char *placeholder) {
    return strstr(compiler->command, placeholder) != NULL;
}

static bool starts_clang(const Compiler *compiler) {
    return strstr(path_base_name(compiler->words.items[0]), "clang") != NULL;
}

bool compiler_parse(Arena *arena, const char *command, Compiler *compiler, Diag *diag) {
    *compiler = (Compiler){.command = command, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    if (!string_split_words(arena, command, &compiler->words))
        return diag_error(diag, (Span){0}, "--compiler: a quote is left open");
    if (!compiler->words.count) return diag_error(diag, (Span){0}, "--compiler: it is empty");
    const char *name = path_base_name(compiler->words.items[0]);
    bool has_in = mentions(compiler, "{in}"), has_out = mentions(compiler, "{out}");
    if (has_in && has_out) compiler->kind = COMPILER_TEMPLATE;
    else if (has_in || has_out)
        return diag_error(diag, (Span){0}, "--compiler: the command has %s but no %s",
                          has_in ? "{in}" : "{out}", has_in ? "{out}" : "{in}");
    else if (starts_clang(compiler)) compiler->kind = COMPILER_CLANG;
    else if (string_starts_with(name, "llc") || string_ends_with(name, "-llc"))
        compiler->kind = COMPILER_LLC;
    else {
        diag_error(diag, (Span){0}, "--compiler: '%s' is neither clang nor llc", name);
        return diag_help(diag, "mark its input and output: --compiler '%s {in} -o {out}'", command);
    }
    return true;
}

bool compiler_from_options(Arena *arena, const Options *options, Compiler *compiler, Diag *diag) {
    uint64_t timeout = DEFAULT_TIMEOUT_SECONDS;
    if (!compiler_parse(arena, option_text(options, "--compiler"), compiler, diag) ||
        !option_number(options, "--compiler-timeout", 1, MAX_TIMEOUT_SECONDS, &timeout, diag))
        return false;
    compiler->timeout_seconds = (unsigned)timeout;
    compiler->device_libraries = option_text(options, "--device-libs");
    compiler->has_exact_floats = option_find(options, "--exact-floats");
    VEC_FOR(option, &options->given)
        if (string_starts_with(option->spec->name, "-O"))
            compiler->level =
                arena_printf(arena, "%s%s", option->spec->name, option->value ? option->value : "");
    return true;
}

const char *compiler_flag(const Compiler *compiler, const char *flag) {
    for (size_t i = compiler->words.count; i-- > 1;) {
        const char *word = compiler->words.items[i];
        if (string_starts_with(word, "--")) word++; /* llc takes either */
        if (string_starts_with(word, flag)) return word + strlen(flag);
    }
    return NULL;
}

bool compiler_names_libraries(const Compiler *compiler) {
    return compiler_flag(compiler, "-rocm-path") ||
           compiler_flag(compiler, "-rocm-device-lib-path") ||
           compiler_flag(compiler, "-mlink-builtin-bitcode");
}

static bool is_opencl(const Invocation *run) {
    return path_has_extension(run->request->path, ".cl");
}

/* `name` runs on past the target's name; `who` is the command or the program. */
static bool adopt_target(Invocation *run, const char *name, const char *who, Diag *diag) {
    if (!name) return true;
    const Target *target =
        target_find(arena_strndup(run->arena, name, strcspn(name, "\":")), run->span, diag);
    if (!target) return false;
    if (run->mode.target && run->mode.target != target)
        return diag_error(diag, run->span, "%s is for %s, so it cannot run on %s", who,
                          target->name, run->mode.target->name);
    run->mode.target = target;
    return true;
}

static bool adopt_wave_size(Invocation *run, const char *text, const char *who, Diag *diag) {
    unsigned size = strstr(text, "+wavefrontsize64") || strstr(text, "-mwavefrontsize64")      ? 64
                    : strstr(text, "+wavefrontsize32") || strstr(text, "-mno-wavefrontsize64") ? 32
                                                                                               : 0;
    if (size && run->mode.wave_size && run->mode.wave_size != size)
        return diag_error(diag, run->span, "%s is for %u-lane waves, so it cannot run on %u lanes",
                          who, size, run->mode.wave_size);
    if (size) run->mode.wave_size = size;
    return true;
}

/* A function's own attributes would win over the flags. */
static bool adopt_attributes(Invocation *run, Diag *diag) {
    static const char attribute[] = "\"target-cpu\"=\"";
    if (is_opencl(run)) return true;
    const char *text = run->span.source->text, *cpu = strstr(text, attribute);
    const char *features = strstr(text, "\"target-features\"=");
    return adopt_target(run, cpu ? cpu + strlen(attribute) : NULL, "this program", diag) &&
           (!features ||
            adopt_wave_size(run, arena_strndup(run->arena, features, strcspn(features, "\n")),
                            "this program", diag));
}

static bool check_template(const Invocation *run, Diag *diag) {
    const Compiler *compiler = run->compiler;
    if (mentions(compiler, "{options}") || starts_clang(compiler) || !is_opencl(run)) return true;
    VEC_FOR(option, &run->request->options) {
        if (string_equal(*option, "-w")) continue;
        diag_error(diag, run->span, "the command has no place for the option '%s'", *option);
        return diag_help(diag, "write {options} in it, as a word of its own");
    }
    return true;
}

bool invocation_check(Invocation *run, Diag *diag) {
    const Compiler *compiler = run->compiler;
    const char *path = run->request->path;
    if (compiler->kind == COMPILER_TEMPLATE)
        return check_template(run, diag) &&
               (!(mentions(compiler, "{target}") || mentions(compiler, "{wave}")) ||
                mode_complete(&run->mode, run->span, diag));
    bool is_llc = compiler->kind == COMPILER_LLC;
    if (!path_has_extension(path, ".ll") && !path_has_extension(path, is_llc ? ".mir" : ".cl")) {
        diag_error(diag, run->span, "%s cannot compile this file", compiler->words.items[0]);
        return diag_help(diag, "clang takes .cl and .ll, and llc takes .ll and .mir");
    }
    static const char who[] = "the compiler's command";
    return adopt_target(run, compiler_flag(compiler, "-mcpu="), who, diag) &&
           adopt_wave_size(run, compiler->command, who, diag) && adopt_attributes(run, diag) &&
           mode_complete(&run->mode, run->span, diag);
}

static void add_all(Arena *arena, Strings *words, const Strings *more) {
    VEC_FOR(word, more) VEC_PUSH(arena, words, *word);
}

static Strings fill_template(const Invocation *run) {
    Arena *arena = run->arena;
    const char *const values[][2] = {{"{target}", run->mode.target ? run->mode.target->name : ""},
                                     {"{wave}", run->mode.wave_size == 64 ? "64" : "32"},
                                     {"{out}", run->output},
                                     {"{in}", run->input}};
    Strings words = {0};
    VEC_FOR(word, &run->compiler->words) {
        const char *filled = *word;
        for (size_t i = 0; i < COUNT_OF(values); i++)
            filled = string_replace(arena, filled, values[i][0], values[i][1]);
        if (words.count && string_equal(*word, "{options}"))
            add_all(arena, &words, &run->request->options);
        else VEC_PUSH(arena, &words, filled);
    }
    if (starts_clang(run->compiler) && is_opencl(run) && !mentions(run->compiler, "{options}"))
        add_all(arena, &words, &run->request->options);
    return words;
}

static void add_opencl_flags(const Invocation *run, Strings *words) {
    Arena *arena = run->arena;
    const Compiler *compiler = run->compiler;
    const char *level = compiler_flag(compiler, "-O");
    string_split_words(arena, "-x cl -cl-kernel-arg-info", words);
    if (!compiler_flag(compiler, "-cl-std=")) VEC_PUSH(arena, words, "-cl-std=CL1.2");
    if (!compiler_flag(compiler, "-g")) VEC_PUSH(arena, words, "-gline-tables-only");
    /* Unoptimised, C99's `inline` would leave a call to a function that is not there. */
    if (level ? string_equal(level, "0") : compiler->level && string_equal(compiler->level, "-O0"))
        VEC_PUSH(arena, words, "-fgnu89-inline");
    if (compiler->has_exact_floats) {
        VEC_PUSH(arena, words, "-cl-fp32-correctly-rounded-divide-sqrt");
        if (!compiler_flag(compiler, "-ffp-contract=")) VEC_PUSH(arena, words, "-ffp-contract=off");
    }
    if (run->header) {
        VEC_PUSH(arena, words, "-include");
        VEC_PUSH(arena, words, run->header);
    }
    /* The source may be a copy, which must find the headers beside the original. */
    VEC_PUSH(arena, words, "-iquote");
    VEC_PUSH(arena, words, path_as_operand(arena, path_beside(arena, run->request->path, ".")));
    /* Our header ends with the macros, so that they do not change it. */
    VEC_FOR(option, &run->request->options)
        if (!run->header ||
            !(string_starts_with(*option, "-D") || string_starts_with(*option, "-U")))
            VEC_PUSH(arena, words, *option);
}

static void add_clang_flags(const Invocation *run, Strings *words) {
    Arena *arena = run->arena;
    string_split_words(arena, "-target amdgcn-amd-amdhsa -S -fno-crash-diagnostics", words);
    if (run->mode.wave_size == 64) VEC_PUSH(arena, words, "-mwavefrontsize64");
    if (run->device_libraries)
        VEC_PUSH(arena, words,
                 arena_printf(arena, "--rocm-device-lib-path=%s", run->device_libraries));
    else if (!compiler_flag(run->compiler, "-rocm-")) VEC_PUSH(arena, words, "-nogpulib");
    if (is_opencl(run)) add_opencl_flags(run, words);
    else string_split_words(arena, "-x ir", words);
}

static void add_llc_flags(const Invocation *run, Strings *words) {
    if (!compiler_flag(run->compiler, "-mtriple"))
        VEC_PUSH(run->arena, words, "-mtriple=amdgcn-amd-amdhsa");
    if (run->mode.wave_size == 64 && run->mode.target->has_wave32)
        VEC_PUSH(run->arena, words, "-mattr=+wavefrontsize64");
}

Strings invocation_words(const Invocation *run) {
    Arena *arena = run->arena;
    const Compiler *compiler = run->compiler;
    Strings words = {0};
    if (compiler->kind == COMPILER_TEMPLATE) words = fill_template(run);
    else {
        add_all(arena, &words, &compiler->words);
        if (!compiler_flag(compiler, "-mcpu="))
            VEC_PUSH(arena, &words, arena_printf(arena, "-mcpu=%s", run->mode.target->name));
        if (compiler->level && !compiler_flag(compiler, "-O"))
            VEC_PUSH(arena, &words, compiler->level);
        (compiler->kind == COMPILER_CLANG ? add_clang_flags : add_llc_flags)(run, &words);
        VEC_PUSH(arena, &words, run->input);
        VEC_PUSH(arena, &words, "-o");
        VEC_PUSH(arena, &words, run->output);
    }
    add_all(arena, &words, &run->request->extra_flags);
    return words;
}
