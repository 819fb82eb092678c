#include "base/file.h"
#include "cli/against.h"
#include "cli/report/report.h"
#include "cli/simulate.h"
#include "difftest/compare.h"
#include "difftest/explain.h"

#include <inttypes.h>

/* With --program or --compiler, what runs is not our lowering of the source, so it is read anew. */
static const Unit *find_source(Arena *arena, const Job *job, Diag *diag) {
    LoadRequest request = job->request;
    request.path = job->own_program;
    if (job->loaded.unit && string_equal(request.path, job->request.path)) return job->loaded.unit;
    if (job->loaded.unit || !path_has_extension(request.path, ".cl")) {
        diag_error(diag, (Span){0},
                   job->loaded.unit ? "'%s' and --program are two different sources"
                                    : "'%s' has no OpenCL C to take the meaning from",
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
static const char *explain(Arena *arena, const Evidence *evidence, const Finding *finding) {
    Text story = {.arena = arena};
    Scene scene = explain_finding(&story, evidence, finding);
    if (scene.is_known)
        text_printf(&story,
                    "To see it, run `view` in place of `diff`, with --follow %" PRIu64
                    " --step %" PRIu64 " --lane %u\n",
                    scene.wave, scene.step, scene.lane);
    return text_string(&story);
}

static bool diff_case(Arena *arena, Job *job, RunResult *result, const char **remark, Diag *diag) {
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
    if (result->findings.count && !option_find(&job->options, "--json"))
        job->explanation = explain(
            arena,
            &(Evidence){job->loaded.program, job->kernel, &start, comparison_expected(comparison)},
            result->findings.items);
    uint64_t statements = comparison_statement_count(comparison);
    *remark = statements ? arena_printf(arena,
                                        "memory, and the lanes at %" PRIu64
                                        " statement starts, agree with the reference",
                                        statements)
                         : "memory agrees with the reference";
    return true;
}

static Status diff(Arena *arena, const Options *options) {
    if (option_find(options, "--against")) return against_run(arena, options);
    return report_cases(arena, options, diff_case);
}

const Command diff_command = {
    .name = "diff",
    .operands = "INPUT...",
    .summary = "Compare a run, its memory and its lanes, with the meaning of the source",
    .examples = "  wavesim diff programs/collatz.cl\n"
                "  wavesim diff case.json --compiler 'clang-19 -O2' --target gfx1100\n"
                "  wavesim diff case.json --program edited.s\n"
                "  wavesim diff after.mir --against before.mir\n",
    .options = (const OptionSpec *const[]){JOB_OPTIONS, simulation_options, against_options,
                                           report_options, NULL},
    .least_inputs = 1,
    .most_inputs = SIZE_MAX,
    .run = diff,
};
