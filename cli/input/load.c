#include "cli/input/load.h"

#include "base/file.h"
#include "isa/text/read.h"

const OptionSpec program_options[] = {
    {"--target", "NAME", "gfx900, gfx1030 or gfx1100 (default: the program's, else gfx1030)",
     OPTION_IN_COMMENT},
    {"--wave", "32|64", "lanes in a wave (default: the program's, else 32; gfx900 has 64)",
     OPTION_IN_COMMENT},
    {"-D", "NAME[=VALUE]", "define a macro", OPTION_IN_COMMENT},
    {"-U", "NAME", "undefine a macro", OPTION_IN_COMMENT},
    {"-I", "FOLDER", "look there for #include files", OPTION_IN_COMMENT},
    {0},
};

bool load_is_binary(const char *path) {
    return path_has_extension(path, ".hsaco") || path_has_extension(path, ".co") ||
           path_has_extension(path, ".o");
}

bool load_program(Arena *arena, const LoadRequest *request, Loaded *loaded, Diag *diag) {
    const char *path = request->path;
    *loaded = (Loaded){.source = request->source};
    if (path_has_extension(path, ".cl")) return load_opencl(arena, request, loaded, diag);
    if (!string_equal(path, "-") && !path_has_extension(path, ".s") &&
        !path_has_extension(path, ".asm")) {
        diag_error(diag, request->blame, "cannot tell what kind of program '%s' is", path);
        return diag_help(diag, "name OpenCL C .cl, assembly .s, and a case file .json");
    }
    loaded->program = assembly_read(arena, request->source, request->mode, diag);
    return loaded->program != NULL;
}
