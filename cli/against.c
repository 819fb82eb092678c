#include "cli/against.h"

#include "base/file.h"
#include "cli/fuzz/tester.h"
#include "cli/report/report.h"
#include "cli/terminal/terminal.h"
#include "difftest/fragment/fragment.h"

enum { DEFAULT_TRIALS = 256, MOST_TRIALS = 1 << 24 };

const OptionSpec against_options[] = {
    {"--against", "PROGRAM", "compare with this program, not with the source's meaning", 0},
    {"--against-compiler", "CMD", "compile that program with CMD (default: --compiler, for .ll)",
     0},
    {"--trials", "N", "for MIR fragments, the number of random inputs (default 256)", 0},
    {"--seed", "N", "for MIR fragments, the seed of the inputs (default 0)", 0},
    {"--live", "REGISTER", "for MIR fragments, also compare this one at the end: %3, $vgpr0", 0},
    {0},
};

/* The job's options, less those that say how to get its own program. A log without IR cannot run
 * alone, so it shares the descriptor. */
static Options other_options(Arena *arena, const Job *job, const LoadRequest *other) {
    static const OptionSpec compiler = {.name = "--compiler"};
    const MirFile *mir = other->source && path_has_extension(other->path, ".log")
                             ? mir_open(arena, other->source, &(Diag){.arena = arena})
                             : NULL;
    Options options = {0};
    VEC_FOR(option, &job->options.given)
        if (option_is(option, "--assembly")   ? mir && !*mir->ir
            : option_is(option, "--compiler") ? path_has_extension(other->path, ".ll")
                                              : !option_is(option, "--after"))
            VEC_PUSH(arena, &options.given, *option);
    const char *command = option_text(&job->options, "--against-compiler");
    if (command) VEC_PUSH(arena, &options.given, {.spec = &compiler, .value = command});
    return options;
}

static bool check_has_buffer(const Launch *launch, Diag *diag) {
    VEC_FOR(argument, &launch->arguments)
        if (argument->kind == PARAMETER_BUFFER) return true;
    diag_error(diag, launch->span, "this launch has no buffer, so there is nothing to compare");
    return diag_help(diag, "give it arguments with --arg, or a case file");
}

bool against_run_other(Arena *arena, const Job *job, Launch *expected, Diag *diag) {
    if (!check_has_buffer(&job->test.launch, diag)) return false;
    const char *path = option_text(&job->options, "--against");
    LoadRequest request = job->request;
    request.path = path;
    request.blame = (Span){0};
    request.source = load_is_binary(path) ? NULL : file_read_source(arena, path, (Span){0}, diag);
    Options options = other_options(arena, job, &request);
    request.options = &options;
    /* Source code follows the input's chip. Machine code may be for another. */
    if (path_has_extension(path, ".cl")) request.mode = job->loaded.program->mode;
    Loaded other;
    if (diag_failed(diag) || !load_program(arena, &request, &other, diag)) return false;
    const char *name = request.kernel                     ? request.kernel
                       : other.program->kernels.count > 1 ? job->kernel->name
                                                          : NULL;
    const Kernel *kernel =
        program_find_kernel(other.program, name, span_of_file(other.source), diag);
    if (!kernel || !launch_copy(arena, &job->test.launch, expected, diag) ||
        !launch_fit(arena, expected, kernel, diag))
        return false;
    const Dispatch *dispatch =
        dispatch_load(arena, other.program, kernel, expected, LANES_BEST, diag);
    RunResult *result = NEW(arena, RunResult);
    if (!dispatch || !run_dispatch(arena, dispatch, &(RunOptions){0}, result, diag)) return false;
    if (!result->findings.count) return true;
    const Finding *fault = result->findings.items;
    Span span = fault->instruction ? program_span(other.program, fault->instruction)
                                   : span_of_file(other.source);
    diag_error(diag, span, "%s", fault->message);
    return diag_help(diag,
                     "the other program does not finish, so there is nothing to compare with");
}

typedef struct {
    const Options *options;
    const MirFile *files[2];
    Mode mode;
    FragmentRequest request;
    cJSON *json; /* the list of cases, with --json */
} Fragments;

static bool translate_both(Arena *arena, const Fragments *f, const MirDump *dumps[2],
                           const MirProgram *programs[2], Diag *diag) {
    bool is_printed[] = {mir_is_printed(f->files[0], dumps[0]),
                         mir_is_printed(f->files[1], dumps[1])};
    /* One version may show no lane mask. Then it follows the other. */
    MirOptions options = {f->mode, .is_fragment = true};
    for (size_t i = 0; i < 2 && !options.mode.wave_size; i++)
        options.mode.wave_size = mir_evident_wave_size(f->files[i], dumps[i]);
    /* What llc printed says more about the chip than a test's RUN lines do. */
    size_t surer = is_printed[1];
    if (!mir_declared_mode(f->files[surer], dumps[surer], &options.mode, diag) ||
        !mir_declared_mode(f->files[!surer], dumps[!surer], &options.mode, diag))
        return false;
    for (size_t i = 0; i < 2; i++) {
        options.renumbers = !is_printed[i] && is_printed[!i];
        programs[i] = mir_translate(arena, f->files[i], dumps[i], &options, diag);
    }
    return programs[0] && programs[1];
}

static bool compare_function(Arena *arena, const Fragments *f, Job *job, RunResult *result,
                             const char **remark, Diag *diag) {
    const MirDump *dumps[] = {
        mir_find_dump(f->files[0], job->name, option_text(f->options, "--after"), diag),
        mir_find_dump(f->files[1], job->name, NULL, diag)};
    const MirProgram *programs[2];
    if (!dumps[0] || !dumps[1] || !translate_both(arena, f, dumps, programs, diag)) return false;
    FragmentRequest request = f->request;
    request.first = programs[0];
    request.second = programs[1];
    job->loaded.program = programs[0]->program;
    job->kernel = job->loaded.program->kernels.items;
    return fragments_compare(arena, &request, result, remark, diag);
}

static Status report_function(const Fragments *f, const char *name) {
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    Job job = {.file = f->files[0]->source->name, .name = name};
    RunResult result;
    const char *remark = "";
    bool done = compare_function(&arena, f, &job, &result, &remark, &diag);
    Status status = !done                   ? terminal_error(&diag)
                    : result.findings.count ? STATUS_WRONG
                                            : STATUS_OK;
    Text text = {.arena = &arena};
    if (f->json) cJSON_AddItemToArray(f->json, report_json(&job, done ? &result : NULL, &diag));
    else {
        text_add(&text, !done ? "ERROR " : status ? "FAIL  " : "pass  ");
        text_add_untrusted(&text, name);
        text_printf(&text, status ? "\n" : " (%s)\n", remark);
        if (done) report_findings(&text, &job, &result.findings);
    }
    terminal_print(&text);
    arena_free(&arena);
    return status;
}

/* Every function of the input, as LLVM's tests have many. */
static Status compare_fragments(Arena *arena, Fragments *f) {
    Diag diag = {.arena = arena};
    f->request.trials = DEFAULT_TRIALS;
    if (!tester_read_mode(f->options, &f->mode, &diag) ||
        !option_number(f->options, "--trials", 1, MOST_TRIALS, &f->request.trials, &diag) ||
        !option_number(f->options, "--seed", 0, UINT64_MAX, &f->request.seed, &diag))
        return terminal_error(&diag);
    VEC_FOR(option, &f->options->given)
        if (option_is(option, "--live")) VEC_PUSH(arena, &f->request.live, option->value);
    cJSON *document = option_find(f->options, "--json") ? cJSON_CreateObject() : NULL;
    if (document) f->json = cJSON_AddArrayToObject(document, "cases");
    const char *chosen = option_text(f->options, "--kernel");
    Status worst = chosen ? report_function(f, chosen) : STATUS_OK;
    Map seen = {0};
    VEC_FOR(dump, &f->files[0]->dumps) {
        void **slot = map_slot(arena, &seen, dump->function, strlen(dump->function));
        if (chosen || *slot) continue;
        *slot = dump;
        Status status = report_function(f, dump->function);
        worst = MAX(worst, status);
    }
    Text text = {.arena = arena};
    if (document) json_add_line(&text, document);
    terminal_print(&text);
    return worst;
}

static bool has_mir_extension(const char *path) {
    return path_has_extension(path, ".mir") || path_has_extension(path, ".log");
}

static const MirFile *open_mir(Arena *arena, const char *path, Diag *diag) {
    const Source *source = file_read_source(arena, path, (Span){0}, diag);
    return source ? mir_open(arena, source, diag) : NULL;
}

static bool brings_launch(const MirFile *file, const Options *options) {
    return strstr(file->source->text, "wavesim:") ||
           mir_is_launchable(file, option_text(options, "--kernel"));
}

bool against_try_fragments(Arena *arena, const Options *options, Status *status) {
    const char *input = options->inputs.items[0], *other = option_text(options, "--against");
    bool is_piped = string_equal(input, "-"), has_launch = options->inputs.count > 1;
    VEC_FOR(option, &options->given)
        has_launch |=
            string_in_list(option->spec->name, "--arg --grid --group --expect --compiler --program "
                                               "--against-compiler --assembly");
    if (has_launch || !(is_piped || has_mir_extension(input)) || !has_mir_extension(other))
        return false;
    Diag diag = {.arena = arena};
    Fragments f = {.options = options, .files[1] = open_mir(arena, other, &diag)};
    /* Standard input can be read only once, so there the other file decides. */
    if (is_piped && f.files[1] && brings_launch(f.files[1], options)) return false;
    if (f.files[1]) f.files[0] = open_mir(arena, input, &diag);
    if (!is_piped && f.files[0] && brings_launch(f.files[0], options)) return false;
    *status = f.files[0] ? compare_fragments(arena, &f) : terminal_error(&diag);
    return true;
}
