#include "cli/view/host.h"

#include "base/file.h"
#include "cli/compiler/process.h"
#include "cli/simulate.h"

#include <errno.h>

/* The user's options, and after them those that the view has changed since. */
static bool options_for(Arena *arena, const CommandLineHost *state, const Setup *setup,
                        Options *options, Diag *diag) {
    static const OptionSpec *const tables[] = {JOB_OPTIONS, simulation_options, NULL};
    Mode mode = setup->mode;
    Strings words = {0};
    if (mode.target) VEC_PUSH(arena, &words, arena_printf(arena, "--target=%s", mode.target->name));
    if (mode.target && !mode.target->has_wave32) mode.wave_size = 64;
    if (mode.wave_size) VEC_PUSH(arena, &words, arena_printf(arena, "--wave=%u", mode.wave_size));
    if (setup->level) VEC_PUSH(arena, &words, setup->level == LEVEL_O0 ? "-O0" : "-O2");
    if (setup->lesson) VEC_PUSH(arena, &words, "--check");
    /* On the whole chip, each of a lesson's few waves has a SIMD, and waste costs nothing. */
    if (setup->lesson && !option_find(state->options, "--cus")) VEC_PUSH(arena, &words, "--cus=1");
    /* What was said of the input's launch would not fit a lesson chosen from the menu. */
    VEC_FOR(option, &state->options->given)
        if (!setup->lesson || !state->path) VEC_PUSH(arena, &options->given, *option);
    return options_parse(arena, tables, &words, (Span){0}, options, diag);
}

/* Assembly may only name the file that its lines come from. That may be found beside it. */
static const Source *find_source(Arena *arena, const Job *job) {
    const Program *program = job->loaded.program;
    if (job->loaded.source != program->assembly) return job->loaded.source;
    VEC_FOR(instruction, &program->code) {
        const Source *named = instruction->origin.span.source;
        if (!named || !instruction->origin.span.line) continue;
        if (named->length) return named;
        const char *places[] = {path_beside(arena, job->request.path, named->name), named->name,
                                path_beside(arena, job->request.path, path_base_name(named->name))};
        for (size_t i = 0; i < COUNT_OF(places); i++)
            if (file_exists(places[i]))
                return file_read_source(arena, places[i], (Span){0}, &(Diag){.arena = arena});
        break;
    }
    return NULL;
}

static bool load_file(CommandLineHost *state, Arena *arena, const Setup *setup, const char *path,
                      Subject *subject, Diag *diag) {
    bool is_watched = !setup->lesson && !state->text;
    Options *options = NEW(arena, Options);
    Job *job = NEW(arena, Job);
    Input input = {0};
    if (is_watched) watch_file(&state->watcher, path);
    bool is_ready = options_for(arena, state, setup, options, diag) &&
                    input_open(arena, path, options, &input, diag) &&
                    input_check_single(&input, diag);
    input.standard_input = state->standard_input;
    input.arena = state->arena; /* standard input cannot be read again */
    is_ready = is_ready && job_prepare(arena, &input, 0, options, job, diag);
    state->standard_input = input.standard_input;
    if (is_watched) watch_program(&state->watcher, &job->request);
    /* The program must last as long as the session. */
    subject->arena = input.program_arena;
    input.program_arena = (Arena){0};
    subject->name = path_base_name(path);
    if (is_ready && *job->name)
        subject->name = arena_printf(arena, "%s: %s", subject->name, job->name);
    input_close(&input);
    if (!is_ready) return false;
    subject->maker = job->loaded.maker;
    subject->has_levels = job->loaded.unit && job->loaded.maker;
    subject->program = job->loaded.program;
    subject->source = find_source(arena, job);
    subject->launch = &job->test.launch;
    subject->job = job;
    return true;
}

/* Jobs are read from files, so text that is built in gets one for as long as it takes to load. */
static bool load(void *context, Arena *arena, const Setup *setup, Subject *subject, Diag *diag) {
    CommandLineHost *state = context;
    const Source *text = setup->lesson ? setup->lesson->kernels[setup->is_fixed] : state->text;
    if (!text) return load_file(state, arena, setup, state->path, subject, diag);
    const char *folder = temporary_folder_make(arena);
    if (!folder)
        return diag_error(diag, (Span){0}, "cannot make a temporary folder: %s", strerror(errno));
    const char *path = arena_printf(arena, "%s/%s", folder, path_base_name(text->name));
    bool done = file_write(path, text->text, text->length, diag) &&
                load_file(state, arena, setup, path, subject, diag);
    temporary_folder_remove(folder);
    subject->name = text->name;
    return done;
}

static bool run(Arena *arena, const Subject *subject, RunOptions *options, RunResult *result,
                Diag *diag) {
    return simulate(arena, subject->job, options, result, diag);
}

static bool has_changed(void *context) {
    CommandLineHost *state = context;
    return watch_has_changed(&state->watcher);
}

Host host_from_command_line(CommandLineHost *state) {
    state->watcher.arena = state->arena;
    return (Host){state, load, run, has_changed};
}
