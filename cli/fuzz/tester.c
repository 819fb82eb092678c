#include "cli/fuzz/tester.h"

#include "base/file.h"
#include "cli/input/load.h"
#include "cli/options/mode_options.h"
#include "difftest/llvm/module.h"
#include "difftest/reduce/reduce.h"
#include "isa/text/read.h"

#include <signal.h>

atomic_bool tester_interrupted;

/* A later signal ends the process. One that follows at once does not, since `timeout` sends its
 * signal twice: to the command, and then to the whole process group. */
static void interrupt(int number) {
    static atomic_llong first_milliseconds;
    long long now = (long long)(1000 * seconds_now()), first = 0;
    atomic_store(&tester_interrupted, true);
    if (atomic_compare_exchange_strong(&first_milliseconds, &first, now) || now - first < 500)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

void tester_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

CompileRequest tester_request(const Sample *sample) {
    return (CompileRequest){.path = sample->path,
                            .text = sample->text,
                            .mode = sample->mode,
                            .options = sample->options,
                            .cancel = &tester_interrupted};
}

static Outcome compile(void *context, Arena *arena, const Sample *sample, Program **program,
                       Diag *diag) {
    const Tester *tester = context;
    CompileRequest request = tester_request(sample);
    CompileResult result;
    if (!compiler_run(arena, &tester->compiler, &request, &result, diag))
        return result.status == COMPILE_UNLINKED  ? OUTCOME_UNSUPPORTED
               : result.status >= COMPILE_NOT_RUN ? OUTCOME_STOPPED
                                                  : OUTCOME_CRASH;
    const Source *assembly =
        load_compiler_output(arena, sample->path, &result, tester->options, diag);
    *program = assembly ? assembly_read(arena, assembly, result.mode, diag) : NULL;
    return *program ? OUTCOME_PASS : OUTCOME_UNSUPPORTED;
}

bool tester_init(Arena *arena, const Options *options, Tester *tester, Diag *diag) {
    *tester = (Tester){.options = options};
    if (!option_find(options, "--compiler")) return true;
    tester->subject = (Subject){.compile = compile, .context = tester};
    return compiler_from_options(arena, options, &tester->compiler, diag);
}

bool tester_takes(const Tester *tester, Language language, Diag *diag) {
    if (language == LANGUAGE_OPENCL || tester->compiler.command) return true;
    diag_error(diag, (Span){0}, "LLVM IR needs a compiler");
    return diag_help(diag, "name one, as in --compiler llc");
}

bool tester_can_compile(Arena *arena, const Tester *tester, Language language, Mode mode,
                        Diag *diag) {
    const Subject *subject = &tester->subject;
    bool is_llvm = language == LANGUAGE_LLVM;
    Sample empty = {.path = is_llvm ? "empty.ll" : "empty.cl",
                    .text = is_llvm ? "define amdgpu_kernel void @k() {\n  ret void\n}\n"
                                    : "kernel void k(void) {}\n",
                    .mode = mode};
    Program *program;
    return !subject->compile ||
           subject->compile(subject->context, arena, &empty, &program, diag) == OUTCOME_PASS;
}

bool tester_read_mode(const Options *options, Mode *mode, Diag *diag) {
    if (!mode_from_options(options, mode, diag)) return false;
    return !option_find(options, "--target") || mode->target->has_wave32 ||
           mode_complete(mode, (Span){0}, diag);
}

static bool name_kernel(Arena *arena, Sample *sample, Diag *diag) {
    const Source *source = source_from_string(arena, sample->path, sample->text);
    if (sample->language == LANGUAGE_LLVM) {
        const LlFunction *function = ll_read(arena, source, NULL, diag);
        return function && (sample->kernel = function->name);
    }
    const Unit *unit = unit_parse(arena, source, &sample->options, diag);
    size_t count = 0;
    if (!unit) return false;
    VEC_FOR(function, &unit->functions)
        if ((*function)->is_kernel && (*function)->body && !count++)
            sample->kernel = (*function)->name;
    return count == 1 || diag_error(diag, span_of_file(source),
                                    "there are %zu kernels here; the case must name one", count);
}

bool tester_complete(Arena *arena, const Tester *tester, Sample *sample, Diag *diag) {
    const Subject *subject = &tester->subject;
    if (path_has_extension(sample->path, ".ll")) sample->language = LANGUAGE_LLVM;
    else if (!path_has_extension(sample->path, ".cl"))
        return diag_error(diag, (Span){0},
                          "'%s' is neither OpenCL C nor LLVM IR, so there is no source to take the "
                          "meaning from",
                          sample->path);
    if (!tester_takes(tester, sample->language, diag)) return false;
    /* The command or the program may decide the mode, and only compiling shows that. */
    Program *program;
    if (subject->compile && !(sample->mode.target && sample->mode.wave_size) &&
        subject->compile(subject->context, arena, sample, &program, &(Diag){.arena = arena}) ==
            OUTCOME_PASS)
        sample->mode = program->mode;
    return mode_complete(&sample->mode, (Span){0}, diag) &&
           (sample->kernel || name_kernel(arena, sample, diag));
}

static bool is_over(void *deadline) {
    return tester_interrupted || seconds_now() > *(const double *)deadline;
}

void tester_reduce(Arena *arena, const Tester *tester, double seconds,
                   void (*on_progress)(void *context, const Sample *smaller), Sample *sample,
                   Verdict *verdict) {
    double deadline = seconds_now() + seconds;
    reduce_sample(arena, &tester->subject, (ReduceHooks){is_over, on_progress, &deadline}, sample,
                  verdict);
}
