#include "base/file.h"
#include "cli/against.h"
#include "cli/report/report.h"
#include "cli/simulate.h"
#include "cli/terminal/terminal.h"
#include "difftest/compare.h"
#include "difftest/explain.h"
#include "difftest/llvm/module.h"

#include <inttypes.h>

/* With --program or --compiler, what runs is not our lowering of the source, so it is read anew. */
static const Unit *find_source(Arena *arena, const Job *job, Diag *diag) {
    LoadRequest request = job->request;
    request.path = job->own_program;
    if (job->loaded.unit && string_equal(request.path, job->request.path)) return job->loaded.unit;
    if (job->loaded.unit || !path_has_extension(request.path, ".cl")) {
        diag_error(diag, (Span){0},
                   job->loaded.unit ? "'%s' and --program are two different sources"
                                    : "'%s' has no OpenCL C or LLVM IR to take the meaning from",
                   job->file);
        diag_help(diag, "compare it with another program by --against PROGRAM");
        return NULL;
    }
    request.source = file_read_source(arena, request.path, request.blame, diag);
    return request.source ? load_unit(arena, &request, diag) : NULL;
}

static const Function *find_kernel(const Unit *unit, const Job *job, Diag *diag) {
    const Function *kernel =
        unit_find_kernel(unit, job->request.kernel ? job->request.kernel : job->kernel->name);
    for (size_t i = 0; !kernel && job->kernel->is_snippet && i < unit->functions.count; i++)
        if (unit->functions.items[i]->is_kernel && unit->functions.items[i]->body)
            kernel = unit->functions.items[i];
    if (kernel && kernel->parameter_count == job->test.launch.arguments.count) return kernel;
    diag_error(diag, span_of_file(unit->source),
               "there is no kernel '%s' here that takes these arguments", job->kernel->name);
    return NULL;
}

/* The store that went wrong, and where its value came from. */
static void explain(Arena *arena, Job *job, const Launch *start, const Launch *expected,
                    const Findings *findings) {
    if (!findings->count || option_find(&job->options, "--json")) return;
    Text story = {.arena = arena};
    Evidence evidence = {job->loaded.program, job->kernel, start, expected};
    Scene scene = explain_finding(&story, &evidence, findings->items);
    bool is_clangs = !job->loaded.unit && path_has_extension(job->request.path, ".cl");
    if (scene.is_known)
        text_printf(&story,
                    "To see it, run `view` in place of `diff`, with --follow %" PRIu64
                    " --step %" PRIu64 " --lane %u%s\n",
                    scene.wave, scene.step, scene.lane, is_clangs ? " --exact-floats" : "");
    job->explanation = text_string(&story);
}

/* Where only the buffers are known, as `whose` leaves them. */
static bool diff_memory(Arena *arena, Job *job, const Launch *expected, const char *whose,
                        RunResult *result, const char **remark, Diag *diag) {
    Launch start;
    if (!launch_copy(arena, &job->test.launch, &start, diag) ||
        !simulate_in_order(arena, job, &(RunOptions){0}, result, diag))
        return false;
    bool has_finished = true;
    VEC_FOR(finding, &result->findings)
        has_finished &=
            finding->kind != FINDING_OUT_OF_BOUNDS && finding->kind != FINDING_STEP_LIMIT;
    if (has_finished) compare_buffers(arena, &job->test.launch, expected, whose, &result->findings);
    /* MIR's registers have no names that an explanation could use. */
    if (!job->loaded.program->is_mir) explain(arena, job, &start, expected, &result->findings);
    *remark = arena_printf(arena, "memory agrees with %s", whose);
    return true;
}

static bool diff_against(Arena *arena, Job *job, RunResult *result, const char **remark,
                         Diag *diag) {
    Launch expected;
    return against_run_other(arena, job, &expected, diag) &&
           diff_memory(arena, job, &expected, option_text(&job->options, "--against"), result,
                       remark, diag);
}

static bool diff_llvm(Arena *arena, Job *job, RunResult *result, const char **remark, Diag *diag) {
    const Source *source = file_read_source(arena, job->own_program, job->request.blame, diag);
    const char *kernel = job->kernel->is_snippet ? job->request.kernel : job->kernel->name;
    const Launch *expected =
        source ? ll_expect(arena, source, kernel, &job->test.launch, diag) : NULL;
    return expected && diff_memory(arena, job, expected, "the source", result, remark, diag);
}

static bool diff_opencl(Arena *arena, Job *job, RunResult *result, const char **remark,
                        Diag *diag) {
    Meaning meaning = {.unit = find_source(arena, job, diag)};
    meaning.kernel = meaning.unit ? find_kernel(meaning.unit, job, diag) : NULL;
    RunOptions run = {0};
    Launch start;
    if (!meaning.kernel || !launch_copy(arena, &job->test.launch, &start, diag)) return false;
    Comparison *comparison =
        comparison_attach(arena, meaning, job->loaded.program, &job->test.launch, &run, diag);
    if (!comparison) return false;
    bool has_run = simulate_in_order(arena, job, &run, result, diag);
    if (!comparison_finish(comparison, has_run ? &result->findings : &(Findings){0}, diag) ||
        !has_run)
        return false;
    explain(arena, job, &start, comparison_expected(comparison), &result->findings);
    uint64_t statements = comparison_statement_count(comparison);
    *remark = statements ? arena_printf(arena,
                                        "memory, and the lanes at %" PRIu64
                                        " statement starts, agree with the reference",
                                        statements)
                         : "memory agrees with the reference";
    return true;
}

static bool diff_source(Arena *arena, Job *job, RunResult *result, const char **remark,
                        Diag *diag) {
    bool is_llvm = path_has_extension(job->own_program, ".ll");
    return (is_llvm ? diff_llvm : diff_opencl)(arena, job, result, remark, diag);
}

static Status diff(Arena *arena, const Options *options) {
    bool has_other = option_find(options, "--against");
    Status status;
    if (has_other && against_try_fragments(arena, options, &status)) return status;
    Diag diag = {.arena = arena};
    VEC_FOR(option, &options->given)
        if (string_in_list(option->spec->name, "--trials --seed --live"))
            diag_error(&diag, (Span){0},
                       "%s is for two MIR fragments, which have no launch: AFTER.mir --against "
                       "BEFORE.mir",
                       option->spec->name);
        else if (option_is(option, "--against-compiler") && !has_other)
            diag_error(&diag, (Span){0}, "--against-compiler needs --against PROGRAM");
    if (diag_failed(&diag)) return terminal_error(&diag);
    return report_cases(arena, options, has_other ? diff_against : diff_source);
}

const Command diff_command = {
    .name = "diff",
    .operands = "INPUT...",
    .summary = "Compare a run, its memory and its lanes, with the meaning of the source",
    .examples = "  wavesim diff programs/collatz.cl\n"
                "  wavesim diff case.json --compiler 'clang-19 -O2' --target gfx1100\n"
                "  wavesim diff kernel.ll --compiler llc-19 --grid 8\n"
                "  wavesim diff case.json --program edited.s\n"
                "  wavesim diff after.mir --against before.mir\n",
    .options = (const OptionSpec *const[]){JOB_OPTIONS, simulation_options, against_options,
                                           report_options, NULL},
    .implied_option = "--exact-floats",
    .least_inputs = 1,
    .most_inputs = SIZE_MAX,
    .run = diff,
};
