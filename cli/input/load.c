#include "cli/input/load.h"

#include "base/file.h"
#include "cli/compiler/compiler.h"
#include "cli/object/object.h"
#include "isa/text/read.h"

const OptionSpec program_options[] = {
    {"--target", "NAME", "gfx900, gfx1030 or gfx1100 (default: the program's, else gfx1030)",
     OPTION_IN_COMMENT},
    {"--wave", "32|64", "lanes in a wave (default: the program's, else 32; gfx900 has 64)",
     OPTION_IN_COMMENT},
    {"-D", "NAME[=VALUE]", "define a macro", OPTION_IN_COMMENT},
    {"-U", "NAME", "undefine a macro", OPTION_IN_COMMENT},
    {"-I", "FOLDER", "look there for #include files", OPTION_IN_COMMENT},
    COMPILER_OPTION_ROWS,
    {"--objdump", "PROGRAM", "the llvm-objdump that reads code objects (default: the newest)", 0},
    {"--after", "PASS[,N]",
     "of a log of -print-after-all, run the MIR after this pass, or after\nits Nth run (default: "
     "the last dump)",
     0},
    {"--assembly", "FILE", "take the kernel descriptor for MIR from the compiler's output", 0},
    {0},
};

bool load_is_binary(const char *path) {
    return path_has_extension(path, ".hsaco") || path_has_extension(path, ".co") ||
           path_has_extension(path, ".o");
}

bool load_is_assembly(const char *path) {
    return string_equal(path, "-") || path_has_extension(path, ".s") ||
           path_has_extension(path, ".asm");
}

static bool read_assembly(Arena *arena, const Source *assembly, Mode mode, Loaded *loaded,
                          Diag *diag) {
    loaded->program = assembly ? assembly_read(arena, assembly, mode, diag) : NULL;
    return loaded->program != NULL;
}

/* The line tables name a file, and we have its text. */
static void link_to_source(Program *program, const Source *source) {
    VEC_FOR(instruction, &program->code) {
        const Source **named = &instruction->origin.span.source;
        if (*named && string_equal(path_base_name((*named)->name), path_base_name(source->name)))
            *named = source;
    }
}

const Source *load_compiler_output(Arena *arena, const char *path, const CompileResult *result,
                                   const Options *options, Diag *diag) {
    const char *name = arena_printf(arena, "%s (compiled)", path);
    if (!object_is_elf(result->output, result->output_size))
        return source_from_bytes(arena, name, result->output, result->output_size);
    return object_to_assembly(arena, name, result->output, result->output_size,
                              option_text(options, "--objdump"), diag);
}

static bool load_compiled(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    Compiler compiler;
    CompileResult result;
    CompileRequest compile = {.path = request->path,
                              .text = request->source->text,
                              .mode = request->mode,
                              .options = request->compiler_options};
    bool logs = option_find(request->options, "--log") || option_find(request->options, "--after");
    if (!compiler_from_options(arena, request->options, &compiler, diag)) return false;
    if (logs) compile.extra_flags = load_log_flags(arena, &compiler);
    if (!compiler_run(arena, &compiler, &compile, &result, diag)) return false;
    if (logs)
        loaded->log =
            source_from_string(arena, arena_printf(arena, "%s (log)", request->path), result.log);
    loaded->maker = arena_strdup(arena, compiler.command);
    const Source *assembly =
        load_compiler_output(arena, request->path, &result, request->options, diag);
    if (!read_assembly(arena, assembly, result.mode, loaded, diag))
        return diag->span.source == assembly && assembly && !diag->help &&
               diag_help(diag, "this is the output of %s", compiler.command);
    if (compiler.kind != COMPILER_TEMPLATE && loaded->program->kernels.items[0].is_snippet)
        return diag_error(diag, span_of_file(request->source), "this program has no kernel");
    link_to_source(loaded->program, request->source);
    return !option_find(request->options, "--after") ||
           load_logged_mir(arena, request, loaded, diag);
}

static bool load_object(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    size_t size;
    const uint8_t *bytes =
        file_read(arena, request->path, MAX_TEXT_FILE_BYTES, &size, request->blame, diag);
    if (!bytes) return false;
    loaded->source = object_to_assembly(arena, request->path, bytes, size,
                                        option_text(request->options, "--objdump"), diag);
    return read_assembly(arena, loaded->source, request->mode, loaded, diag);
}

bool load_program(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    const char *path = request->path;
    *loaded = (Loaded){.source = request->source};
    if (load_is_binary(path)) return load_object(arena, request, loaded, diag);
    if (load_is_mir(request)) return load_mir(arena, request, loaded, diag);
    if (option_find(request->options, "--after") && !option_find(request->options, "--compiler"))
        return diag_error(diag, (Span){0},
                          "--after needs a log of -print-after-all, or --compiler");
    if (load_is_assembly(path))
        return read_assembly(arena, request->source, request->mode, loaded, diag);
    if (option_find(request->options, "--compiler"))
        return load_compiled(arena, request, loaded, diag);
    if (path_has_extension(path, ".cl")) return load_opencl(arena, request, loaded, diag);
    if (path_has_extension(path, ".ll")) {
        diag_error(diag, span_of_file(request->source), "this file needs a compiler");
        return diag_help(diag, "name one, as in --compiler llc");
    }
    diag_error(diag, request->blame, "cannot tell what kind of program '%s' is", path);
    return diag_help(
        diag, "name OpenCL C .cl, assembly .s, LLVM IR .ll, MIR .mir, a code object .hsaco, and "
              "a case file .json");
}
