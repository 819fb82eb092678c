#include "cli/against.h"
#include "cli/terminal/terminal.h"

#include "base/file.h"
#include "cli/report/report.h"
#include "cli/simulate.h"
#include "difftest/bisect/fragments.h"
#include "difftest/compare.h"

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

/* The job's options, less those that say how to get its own program. */
static Options other_options(Arena *arena, const Job *job, const char *path) {
    static const OptionSpec compiler = {.name = "--compiler"};
    Options options = {0};
    VEC_FOR(option, &job->options.given)
        if (!string_in_list(option->spec->name, "--after --assembly") &&
            (!option_is(option, "--compiler") || path_has_extension(path, ".ll")))
            VEC_PUSH(arena, &options.given, *option);
    const char *command = option_text(&job->options, "--against-compiler");
    if (command) VEC_PUSH(arena, &options.given, {.spec = &compiler, .value = command});
    return options;
}

static bool run_other(Arena *arena, const Job *job, const char *path, Launch *launch, Diag *diag) {
    Options options = other_options(arena, job, path);
    LoadRequest request = job->request;
    request.path = path;
    request.blame = (Span){0};
    request.options = &options;
    request.source = load_is_binary(path) ? NULL : file_read_source(arena, path, (Span){0}, diag);
    /* Source code follows the input's chip. Machine code may be for another. */
    if (path_has_extension(path, ".cl")) request.mode = job->loaded.program->mode;
    Loaded other;
    if (diag_failed(diag) || !load_program(arena, &request, &other, diag)) return false;
    const char *name = request.kernel                     ? request.kernel
                       : other.program->kernels.count > 1 ? job->kernel->name
                                                          : NULL;
    const Kernel *kernel =
        program_find_kernel(other.program, name, span_of_file(other.source), diag);
    if (!kernel || !launch_copy(arena, &job->test.launch, launch, diag) ||
        !launch_fit(arena, launch, kernel, diag))
        return false;
    const Dispatch *dispatch =
        dispatch_load(arena, other.program, kernel, launch, LANES_BEST, diag);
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

static bool compare_case(Arena *arena, Job *job, RunResult *result, const char **remark,
                         Diag *diag) {
    const char *path = option_text(&job->options, "--against");
    Launch expected;
    bool has_buffer = false;
    VEC_FOR(argument, &job->test.launch.arguments) has_buffer |= argument->kind == PARAMETER_BUFFER;
    if (!has_buffer) {
        diag_error(diag, job->test.launch.span,
                   "this launch has no buffer, so there is nothing to compare");
        return diag_help(diag, "give it arguments with --arg, or a case file");
    }
    if (!run_other(arena, job, path, &expected, diag) ||
        !simulate_in_order(arena, job, &(RunOptions){0}, result, diag))
        return false;
    bool has_finished = true;
    VEC_FOR(finding, &result->findings)
        has_finished &=
            finding->kind != FINDING_OUT_OF_BOUNDS && finding->kind != FINDING_STEP_LIMIT;
    if (has_finished) compare_buffers(arena, &job->test.launch, &expected, path, &result->findings);
    *remark = arena_printf(arena, "memory agrees with %s", path);
    return true;
}

typedef struct {
    const Options *options;
    const MirFile *files[2];
    FragmentRequest request;
    cJSON *json; /* the list of cases, with --json */
} Fragments;

static bool compare_function(Arena *arena, const Fragments *f, Job *job, RunResult *result,
                             const char **remark, Diag *diag) {
    const MirDump *dumps[2];
    const MirProgram *programs[2];
    MirOptions options = {.is_fragment = true};
    const char *target = option_text(f->options, "--target"),
               *wave = option_text(f->options, "--wave");
    if (wave && !string_in_list(wave, "32 64"))
        return diag_error(diag, (Span){0}, "--wave takes 32 or 64, not '%s'", wave);
    if (target && !(options.mode.target = target_find(target, (Span){0}, diag))) return false;
    if (wave) options.mode.wave_size = string_equal(wave, "32") ? 32 : 64;
    for (size_t i = 0; i < 2; i++)
        if (!(dumps[i] = mir_find_dump(f->files[i], job->name,
                                       i ? NULL : option_text(f->options, "--after"), diag)))
            return false;
    /* What llc printed says more about the chip than a test's RUN lines do. */
    bool is_printed[] = {mir_is_printed(f->files[0], dumps[0]),
                         mir_is_printed(f->files[1], dumps[1])};
    for (size_t turn = 0; turn < 2; turn++)
        if (!mir_declared_mode(f->files[turn ^ is_printed[1]], dumps[turn ^ is_printed[1]],
                               &options.mode, diag))
            return false;
    /* One version may show no lane mask, and get the default. Then it follows the other. */
    for (size_t turn = 0; turn < 2 || (turn < 4 && programs[0]->program->mode.wave_size !=
                                                       programs[1]->program->mode.wave_size);
         turn++) {
        size_t i = turn % 2;
        if (turn == 2) options.mode.wave_size = 64;
        options.renumbers = !is_printed[i] && is_printed[!i];
        if (!(programs[i] = mir_translate(arena, f->files[i], dumps[i], &options, diag)))
            return false;
    }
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
        text_add_printable(&text, name, strlen(name));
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
    if (!option_number(f->options, "--trials", 1, MOST_TRIALS, &f->request.trials, &diag) ||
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

/* NULL unless it is a file of MIR that brings no launch. Errors are left for the usual path. */
static const MirFile *open_fragments(Arena *arena, const char *path) {
    Diag ignored = {.arena = arena};
    if (!path_has_extension(path, ".mir") && !path_has_extension(path, ".log")) return NULL;
    const Source *source = file_read_source(arena, path, (Span){0}, &ignored);
    return source && !strstr(source->text, "wavesim:") ? mir_open(arena, source, &ignored) : NULL;
}

Status against_run(Arena *arena, const Options *options) {
    bool has_launch = options->inputs.count > 1;
    VEC_FOR(option, &options->given)
        has_launch |= string_in_list(option->spec->name,
                                     "--arg --grid --group --expect --compiler --program");
    Fragments fragments = {.options = options};
    if (!has_launch) fragments.files[0] = open_fragments(arena, options->inputs.items[0]);
    if (fragments.files[0])
        fragments.files[1] = open_fragments(arena, option_text(options, "--against"));
    if (!fragments.files[1] || mir_is_launchable(fragments.files[0]))
        return report_cases(arena, options, compare_case);
    return compare_fragments(arena, &fragments);
}
