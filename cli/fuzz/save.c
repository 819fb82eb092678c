/* A failure on disk: STEM.json and its program, the assembly STEM.s, and the report STEM.txt. */
#include "base/file.h"
#include "cli/case/case.h"
#include "cli/fuzz/tester.h"
#include "difftest/explain.h"
#include "isa/text/print.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_WIDTH = 100 };

const char *save_path_in(Arena *arena, const char *folder, const char *name) {
    return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

bool save_make_folder(Arena *arena, const char *folder, Diag *diag) {
    if (!*folder) return diag_error(diag, (Span){0}, "the folder's name is empty");
    int cause = 0;
    for (const char *at = folder; *at; at++)
        if ((at[1] == '/' || !at[1]) &&
            mkdir(arena_strndup(arena, folder, (size_t)(at + 1 - folder)), 0777) != 0 &&
            errno != EEXIST && !cause)
            cause = errno;
    /* Only writing shows that it can be done, and after a long campaign that would be too late. */
    char *probe = arena_printf(arena, "%s/.wavesim-XXXXXX", folder);
    int file = mkstemp(probe);
    if (file < 0)
        return diag_error(diag, (Span){0}, "cannot write in the folder '%s': %s", folder,
                          strerror(cause ? cause : errno));
    close(file);
    unlink(probe);
    return true;
}

static void add_json_string(Text *text, const char *string) {
    cJSON *item = cJSON_CreateStringReference(string);
    char *printed = cJSON_PrintUnformatted(item);
    text_add(text, printed);
    cJSON_free(printed);
    cJSON_Delete(item);
}

/* What a JSON number cannot hold is written as a string. */
static void add_values(Text *text, const Argument *argument, size_t count) {
    size_t line_start = text->length;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = buffer_get(argument, i);
        double number = element_to_double(argument->element, bits);
        bool is_quoted =
            element_is_float(argument->element) ? !isfinite(number) : fabs(number) >= 0x1p53;
        if (i && text->length - line_start > LINE_WIDTH - 35) {
            text_add(text, ",\n      ");
            line_start = text->length;
        } else if (i) text_add(text, ", ");
        text_add(text, is_quoted ? "\"" : "");
        element_add_value(text, argument->element, bits);
        text_add(text, is_quoted ? "\"" : "");
    }
}

static void add_list(Text *text, const char *key, const Argument *argument) {
    text_printf(text, ", \"%s\": [", key);
    add_values(text, argument, buffer_count(argument));
    text_add(text, "]");
}

static bool is_all_zeros(const Argument *argument) {
    for (size_t i = 0; i < argument->size; i++)
        if (argument->bytes[i]) return false;
    return true;
}

static void add_argument(Text *text, const Argument *start, const Argument *end, bool is_wrong) {
    if (start->kind == PARAMETER_LOCAL) {
        text_printf(text, "    {\"local\": %zu}", start->size);
        return;
    }
    text_printf(text, "    {\"type\": \"%s\"", element_name(start->element));
    if (start->kind == PARAMETER_VALUE && buffer_count(start) > 1) add_list(text, "value", start);
    else if (start->kind == PARAMETER_VALUE) {
        text_add(text, ", \"value\": ");
        add_values(text, start, 1);
    } else {
        bool is_blank = is_all_zeros(start);
        if (!is_blank) add_list(text, "data", start);
        if (is_blank || is_wrong || memcmp(start->bytes, end->bytes, start->size) != 0)
            add_list(text, "expect", end);
    }
    text_add(text, "}");
}

static void add_extent(Text *text, const char *key, const uint64_t extent[3], unsigned dimensions) {
    text_printf(text, "  \"%s\": [", key);
    for (unsigned axis = 0; axis < dimensions; axis++)
        text_printf(text, "%s%" PRIu64, axis ? ", " : "", extent[axis]);
    text_add(text, "],\n");
}

static const char *include_option(Arena *arena, const char *folder) {
    char absolute[PATH_MAX];
    return arena_printf(arena, "-I%s", realpath(folder, absolute) ? absolute : folder);
}

/* The case is saved elsewhere than its source, and must still find what that includes. */
static void add_options(Text *text, const Sample *sample) {
    Arena *arena = text->arena;
    Strings options = {0};
    if (sample->language == LANGUAGE_OPENCL && strstr(sample->text, "include"))
        VEC_PUSH(arena, &options, include_option(arena, path_beside(arena, sample->path, ".")));
    VEC_FOR(option, &sample->options)
        VEC_PUSH(arena, &options,
                 string_starts_with(*option, "-I") ? include_option(arena, *option + 2) : *option);
    VEC_FOR(option, &options) {
        text_add(text, option == options.items ? ",\n  \"options\": [" : ", ");
        add_json_string(text, *option);
    }
    text_add(text, options.count ? "]" : "");
}

/* `wrong_argument`, from 1, gets an "expect" even if the source leaves it as it was. */
static bool write_case(Arena *arena, const char *stem, const Sample *sample, const Launch *expected,
                       size_t wrong_argument, Diag *diag) {
    const Launch *launch = &sample->launch;
    const char *program = arena_printf(arena, "%s%s", stem, language_extension(sample->language));
    Text text = {.arena = arena};
    text_add(&text, "{\n  \"program\": ");
    add_json_string(&text, path_base_name(program));
    text_add(&text, ",\n  \"kernel\": ");
    add_json_string(&text, sample->kernel);
    add_options(&text, sample);
    text_printf(&text, ",\n  \"target\": \"%s\",\n  \"wave\": %u,\n", sample->mode.target->name,
                sample->mode.wave_size);
    const uint32_t *grid = launch->grid, *group = launch->group;
    add_extent(&text, "grid", (uint64_t[]){grid[0], grid[1], grid[2]}, launch->dimensions);
    add_extent(&text, "group", (uint64_t[]){group[0], group[1], group[2]}, launch->dimensions);
    if (launch->offset[0] || launch->offset[1] || launch->offset[2])
        add_extent(&text, "offset", launch->offset, launch->dimensions);
    text_add(&text, "  \"args\": [\n");
    for (size_t i = 0; i < launch->arguments.count; i++) {
        add_argument(&text, &launch->arguments.items[i], &expected->arguments.items[i],
                     i + 1 == wrong_argument);
        text_add(&text, i + 1 < launch->arguments.count ? ",\n" : "\n");
    }
    text_add(&text, "  ]\n}\n");
    return file_write(program, sample->text, strlen(sample->text), diag) &&
           file_write(arena_printf(arena, "%s.json", stem), text.bytes, text.length, diag);
}

bool save_case(Arena *arena, const char *stem, const Sample *sample, const Launch *expected,
               Diag *diag) {
    return write_case(arena, stem, sample, expected, 0, diag);
}

static void add_shell_word(Text *text, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,";
    bool is_quoted = word[strspn(word, plain)] != '\0';
    text_add(text, is_quoted ? " '" : " ");
    for (; *word; word++)
        if (*word == '\'') text_add(text, "'\\''");
        else text_add_char(text, *word);
    text_add(text, is_quoted ? "'" : "");
}

/* A case file cannot name a compiler or a level, so the command does. */
static void add_command(Text *text, const char *command, const Tester *tester, const char *stem,
                        const Sample *sample) {
    text_printf(text, "  wavesim %s", command);
    add_shell_word(text, arena_printf(text->arena, "%s.json", stem));
    if (tester->compiler.command) {
        text_add(text, " --compiler");
        add_shell_word(text, tester->compiler.command);
        if (tester->compiler.level) add_shell_word(text, tester->compiler.level);
        if (tester->compiler.has_exact_floats && tester->compiler.kind == COMPILER_CLANG)
            text_add(text, " --exact-floats");
        VEC_FOR(option, &tester->options->given)
            if (string_in_list(option->spec->name, "--compiler-timeout --device-libs --objdump")) {
                add_shell_word(text, option->spec->name);
                add_shell_word(text, option->value);
            }
        return;
    }
    text_add(text, sample->optimizes ? " -O2" : " -O0");
    VEC_FOR(name, &sample->disabled) text_printf(text, " --disable %s", *name);
}

static void add_report(Text *text, const Tester *tester, const char *stem, const Sample *sample,
                       const Verdict *verdict, const char *pass) {
    bool has_run = outcome_has_finding(verdict->outcome);
    text_printf(text, "%s, wave%u\n", sample->mode.target->name, sample->mode.wave_size);
    if (has_run)
        text_printf(text, "%s: %s\n", finding_kind_name(verdict->finding.kind),
                    verdict->finding.message);
    else diag_render(text, &verdict->diag);
    if (pass) text_printf(text, "The pass to suspect is %s.\n", pass);
    Scene scene = {0};
    if (has_run) {
        text_printf(text, "\nLines are those of %s.s.\n", stem);
        Evidence evidence = {verdict->program, verdict->kernel, &sample->launch,
                             &verdict->expected};
        scene = explain_finding(text, &evidence, &verdict->finding);
    }
    text_add(text, "\nTo see it again:\n");
    add_command(text, tester->compiler.command ? "run" : "diff", tester, stem, sample);
    text_add(text, sample->checks ? " --check\n" : "\n");
    if (!has_run) return;
    add_command(text, "view", tester, stem, sample);
    /* The step limit of a campaign is not that of `view`, which finds a hang by itself. */
    if (!scene.is_known || verdict->outcome == OUTCOME_HANG) text_add(text, "\n");
    else
        text_printf(text, " --follow %" PRIu64 " --step %" PRIu64 " --lane %u\n", scene.wave,
                    scene.step, scene.lane);
}

bool save_failure(Arena *arena, const Tester *tester, const char *stem, const Sample *sample,
                  const Verdict *verdict, const char *pass, Text *report, Diag *diag) {
    const char *assembly_path = arena_printf(arena, "%s.s", stem);
    Program *program = verdict->program;
    if (program && !program->assembly) print_program(arena, program, assembly_path);
    size_t start = report->length;
    add_report(report, tester, stem, sample, verdict, pass);
    return (!program ||
            file_write(assembly_path, program->assembly->text, program->assembly->length, diag)) &&
           file_write(arena_printf(arena, "%s.txt", stem), report->bytes + start,
                      report->length - start, diag) &&
           write_case(arena, stem, sample, &verdict->expected, verdict->finding.argument, diag);
}
