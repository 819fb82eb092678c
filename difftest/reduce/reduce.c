#include "difftest/reduce/reducer.h"
#include "isa/text/read.h"

enum { MOST_ROUNDS = 20, FEWEST_STATEMENTS = 512, STEPS_FOR_A_STATEMENT = 500 };

/* A change of launch needs no new code. */
static Outcome compile_unless_same(void *context, Arena *arena, const Sample *sample,
                                   Program **program, Diag *diag) {
    const Reducer *r = context;
    if (sample->text != r->best.text)
        return r->subject->compile(r->subject->context, arena, sample, program, diag);
    if ((*program = r->verdict.program)) return OUTCOME_PASS;
    *diag = r->verdict.diag;
    return r->outcome;
}

static bool try_sample(Reducer *r, Sample sample) {
    r->is_over |= r->hooks.is_over && r->hooks.is_over(r->hooks.context);
    if (r->is_over) return false;
    Subject subject = r->subject->compile ? (Subject){compile_unless_same, NULL, r} : *r->subject;
    Arena scratch = {0};
    Verdict verdict = trial_run_untrusted(&scratch, &subject, &sample);
    Diag diag = {.arena = &scratch};
    Launch launch;
    bool fails = verdict.outcome == r->outcome &&
                 string_equal(verdict_signature(&scratch, &verdict), r->signature) &&
                 launch_copy(r->arena, &sample.launch, &launch, &diag);
    r->is_over |= verdict.outcome == OUTCOME_STOPPED;
    if (fails && sample.text != r->best.text) {
        sample.text = arena_strdup(r->arena, sample.text);
        r->verdict = verdict;
        arena_free(&r->held);
        r->held = scratch;
    } else arena_free(&scratch);
    if (!fails) return false;
    r->best = sample;
    r->best.launch = launch;
    r->accepted++;
    if (r->hooks.on_progress) r->hooks.on_progress(r->hooks.context, &r->best);
    return true;
}

bool reducer_try_text(Reducer *r, const char *text, size_t dropped) {
    if (hash_was_seen(r->arena, &r->tried, hash_more(HASH_START, text, strlen(text)))) return false;
    Sample sample = r->best;
    sample.text = text;
    if (dropped) {
        sample.launch.arguments.items = NULL;
        sample.launch.arguments.count = sample.launch.arguments.capacity = 0;
        for (size_t i = 0; i < r->best.launch.arguments.count; i++)
            if (i + 1 != dropped)
                VEC_PUSH(r->arena, &sample.launch.arguments, r->best.launch.arguments.items[i]);
    }
    return try_sample(r, sample);
}

bool reducer_try_launch(Reducer *r, const Launch *launch) {
    Sample sample = r->best;
    sample.launch = *launch;
    if (!try_sample(r, sample)) return false;
    r->tried = (Map){0};
    return true;
}

/* Many candidates never end, so the limits come down to a little over what the sample needs. */
static void tighten_limits(Sample *sample) {
    Sample quick = *sample;
    for (quick.most_statements = FEWEST_STATEMENTS;
         quick.most_statements * 2 < sample->most_statements; quick.most_statements *= 2) {
        Arena scratch = {0};
        Launch expected;
        bool ends = trial_expect(&scratch, &quick, &expected, &(Diag){.arena = &scratch});
        arena_free(&scratch);
        if (ends) sample->most_statements = quick.most_statements * 2;
    }
    sample->launch.max_steps =
        MIN(sample->launch.max_steps, sample->most_statements * STEPS_FOR_A_STATEMENT);
}

/* Moves the compiler's output, or its complaint, into the lasting arena. The sample is not compiled
 * again, since an interrupt stops every compiler. */
static void keep_compilation(Reducer *r) {
    Verdict old = r->verdict;
    r->verdict = (Verdict){.diag.arena = r->arena};
    if (old.program && r->subject->compile) {
        const Source *assembly = old.program->assembly;
        const Source *text =
            source_from_string(r->arena, arena_strdup(r->arena, assembly->name), assembly->text);
        r->verdict.program = assembly_read(r->arena, text, old.program->mode, &r->verdict.diag);
    } else if (diag_failed(&old.diag)) {
        diag_error(&r->verdict.diag, (Span){0}, "%s", old.diag.message);
        if (old.diag.help) diag_help(&r->verdict.diag, "%s", old.diag.help);
    }
    arena_free(&r->held);
}

void reduce_sample(Arena *arena, const Subject *subject, ReduceHooks hooks, Sample *sample,
                   Verdict *verdict) {
    Reducer r = {subject, hooks,           verdict->outcome,   verdict_signature(arena, verdict),
                 arena,   .best = *sample, .verdict = *verdict};
    tighten_limits(&r.best);
    uint64_t before = UINT64_MAX;
    for (unsigned round = 0; round < MOST_ROUNDS && r.accepted != before && !r.is_over; round++) {
        before = r.accepted;
        /* Simple inputs would hide the failure from most smaller programs, so they come second. */
        (sample->language == LANGUAGE_LLVM ? reduce_llvm : reduce_opencl)(&r);
        reduce_launch(&r);
    }
    if (!r.accepted) return;
    keep_compilation(&r);
    /* The result must fail under the limits that it came with, too. */
    r.best.most_statements = sample->most_statements;
    r.best.launch.max_steps = sample->launch.max_steps;
    Subject cached = subject->compile ? (Subject){compile_unless_same, NULL, &r} : *subject;
    Verdict last = trial_run(arena, &cached, &r.best);
    if (last.outcome == r.outcome) {
        *sample = r.best;
        *verdict = last;
    }
}
