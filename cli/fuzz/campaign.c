#include "cli/fuzz/campaign.h"

#include "base/bits.h"
#include "cli/terminal/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { WORKER_STACK_BYTES = 16 << 20, LOG_PROGRESS_SECONDS = 30, LONGEST_REDUCTION_SECONDS = 180 };

typedef struct {
    const Plan *plan;
    double start;
    bool is_terminal;
    pthread_mutex_t lock; /* for the rest */
    Arena *arena;
    Totals *totals;
    Diag *diag;
    uint64_t next;
    double last_progress;
    Map saved_texts;
} Campaign;

/* Our own lowering runs in this process, so if it crashes, this is all that says on what. */
static _Thread_local char last_words[160];

static void say_last_words(int number) {
    if (write(STDERR_FILENO, last_words, strlen(last_words)) < 0) _exit(2);
    raise(number);
}

static void catch_crashes(void) {
#ifndef WAVESIM_SANITIZE
    struct sigaction action = {.sa_handler = say_last_words, .sa_flags = SA_RESETHAND | SA_NODEFER};
    for (const int *number = (const int[]){SIGSEGV, SIGBUS, SIGABRT, SIGFPE, 0}; *number; number++)
        sigaction(*number, &action, NULL);
#else
    (void)say_last_words;
#endif
}

static void clear_progress(const Campaign *c) {
    if (c->is_terminal) fputs(ERASE_LINE, stderr);
}

static void show_progress(Campaign *c) {
    double elapsed = seconds_now() - c->start;
    if (elapsed - c->last_progress < (c->is_terminal ? 0.2 : LOG_PROGRESS_SECONDS)) return;
    c->last_progress = elapsed;
    const Totals *totals = c->totals;
    clear_progress(c);
    fprintf(stderr, "%.0f s: %" PRIu64 " programs, %.1f a second", elapsed, totals->programs,
            (double)totals->programs / elapsed);
    for (Outcome outcome = OUTCOME_WRONG; outcome < OUTCOME_STOPPED; outcome++)
        if (totals->outcomes[outcome])
            fprintf(stderr, ", %" PRIu64 " %s", totals->outcomes[outcome], outcome_word(outcome));
    if (!c->is_terminal) fputc('\n', stderr);
}

static void give_up(Campaign *c, const Diag *why) {
    pthread_mutex_lock(&c->lock);
    diag_error(c->diag, (Span){0}, "%s", why->message);
    pthread_mutex_unlock(&c->lock);
}

static bool take_number(Campaign *c, uint64_t *number) {
    const Plan *plan = c->plan;
    pthread_mutex_lock(&c->lock);
    uint64_t index = plan->shard + c->next++ * plan->shard_count;
    bool goes_on = index < plan->count && !tester_interrupted && !diag_failed(c->diag) &&
                   (!plan->seconds || seconds_now() - c->start < (double)plan->seconds);
    pthread_mutex_unlock(&c->lock);
    *number = plan->first + index;
    return goes_on;
}

static void count_program(Campaign *c, const Verdict *verdict, uint64_t constructs) {
    pthread_mutex_lock(&c->lock);
    c->totals->programs++;
    c->totals->outcomes[verdict->outcome]++;
    FOR_LANES(construct, constructs) c->totals->constructs[construct]++;
    FOR_LANES(pass, verdict->fired_passes) c->totals->passes[pass]++;
    show_progress(c);
    pthread_mutex_unlock(&c->lock);
}

/* Counts the program in its group. NULL if enough of that group are kept already. */
static Duplicates *join_group(Campaign *c, Outcome outcome, const char *signature,
                              const char *pass) {
    pthread_mutex_lock(&c->lock);
    Duplicates *group = NULL;
    VEC_FOR(each, &c->totals->groups)
        if ((*each)->outcome == outcome && string_equal((*each)->signature, signature) &&
            string_equal((*each)->pass ? (*each)->pass : "", pass ? pass : ""))
            group = *each;
    if (!group) {
        group = NEW(c->arena, Duplicates);
        *group = (Duplicates){.outcome = outcome,
                              .signature = arena_strdup(c->arena, signature),
                              .pass = pass ? arena_strdup(c->arena, pass) : NULL};
        VEC_PUSH(c->arena, &c->totals->groups, group);
    }
    bool is_kept = group->programs++ < c->plan->most_kept;
    pthread_mutex_unlock(&c->lock);
    return is_kept ? group : NULL;
}

/* Two programs may reduce to one. */
static bool is_new_text(Campaign *c, const char *text) {
    pthread_mutex_lock(&c->lock);
    void **slot = map_slot(c->arena, &c->saved_texts, text, strlen(text));
    bool is_new = !*slot;
    *slot = c;
    pthread_mutex_unlock(&c->lock);
    return is_new;
}

/* `subfolder` may be NULL. */
static const char *make_stem(Arena *arena, const Plan *plan, const char *subfolder, uint64_t number,
                             Diag *diag) {
    const char *folder = subfolder ? save_path_in(arena, plan->folder, subfolder) : plan->folder;
    if (!save_make_folder(arena, folder, diag)) return NULL;
    return save_path_in(arena, folder,
                        arena_printf(arena, "%s-%" PRIu64 "-%" PRIu64,
                                     language_extension(plan->recipe.language) + 1,
                                     plan->recipe.seed, number));
}

static bool keep_failure(Campaign *c, Arena *arena, uint64_t number, Sample sample, Verdict verdict,
                         Diag *diag) {
    const Plan *plan = c->plan;
    const Tester *tester = &plan->tester;
    const char *pass = blame_pass(arena, tester, &sample, &verdict);
    Duplicates *group = join_group(c, verdict.outcome, verdict_signature(arena, &verdict), pass);
    if (!group) return true;
    if (plan->reduces && outcome_is_failure(verdict.outcome)) {
        tester_reduce(arena, tester, LONGEST_REDUCTION_SECONDS, NULL, &sample, &verdict);
        /* A reduction may slide from one bug to another, and the report is of the small case. */
        if (!tester_interrupted) pass = blame_pass(arena, tester, &sample, &verdict);
    }
    if (!is_new_text(c, sample.text)) return true;
    /* Only wrong code is saved in the folder itself, so every case there fails by its "expect". */
    const char *subfolder =
        outcome_has_finding(verdict.outcome) ? NULL : outcome_word(verdict.outcome);
    const char *stem = make_stem(arena, plan, subfolder, number, diag);
    Text report = {.arena = arena};
    if (!stem || !(verdict.outcome == OUTCOME_INVALID
                       ? save_case(arena, stem, &sample, &sample.launch, diag)
                       : save_failure(arena, tester, stem, &sample, &verdict, pass, &report, diag)))
        return false;
    pthread_mutex_lock(&c->lock);
    VEC_PUSH(c->arena, &group->cases, arena_printf(c->arena, "%s.json", stem));
    clear_progress(c);
    fprintf(stderr, "%s.json: %s: %s%s%s\n", stem, outcome_word(group->outcome), group->signature,
            pass ? ", after " : "", pass ? pass : "");
    pthread_mutex_unlock(&c->lock);
    return true;
}

static bool keep_program(Arena *arena, const Plan *plan, uint64_t number, const Sample *sample,
                         Diag *diag) {
    Launch expected;
    const char *stem = make_stem(arena, plan, "programs", number, diag);
    return stem && trial_expect(arena, sample, &expected, diag) &&
           save_case(arena, stem, sample, &expected, diag);
}

static void try_program(Campaign *c, Arena *arena, uint64_t number) {
    const Plan *plan = c->plan;
    Diag diag = {.arena = arena};
    Sample sample;
    snprintf(last_words, sizeof last_words,
             "\nwavesim: crashed on the program of --seed %" PRIu64 " --first %" PRIu64
             " --count 1; --save-all writes it out\n",
             plan->recipe.seed, number);
    uint64_t constructs = generate_sample(arena, &plan->recipe, number, &sample);
    sample.checks |= plan->checks;
    if (plan->saves_all && !keep_program(arena, plan, number, &sample, &diag)) {
        give_up(c, &diag);
        return;
    }
    Verdict verdict = trial_run(arena, &plan->tester.subject, &sample);
    if (verdict.outcome == OUTCOME_STOPPED) {
        if (!tester_interrupted) give_up(c, &verdict.diag);
        return;
    }
    count_program(c, &verdict, constructs);
    if (verdict.outcome != OUTCOME_PASS && !keep_failure(c, arena, number, sample, verdict, &diag))
        give_up(c, &diag);
}

static void *work(void *context) {
    Arena arena = {0};
    for (uint64_t number; take_number(context, &number); arena_free(&arena))
        try_program(context, &arena, number);
    return NULL;
}

bool campaign_run(Arena *arena, const Plan *plan, Totals *totals, Diag *diag) {
    Campaign campaign = {.plan = plan,
                         .start = seconds_now(),
                         .is_terminal = isatty(STDERR_FILENO),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .arena = arena,
                         .totals = totals,
                         .diag = diag};
    catch_crashes();
    pthread_t *threads = NEW_ARRAY(arena, pthread_t, plan->threads);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    size_t started = 0;
    while (started + 1 < plan->threads &&
           pthread_create(&threads[started], &attributes, work, &campaign) == 0)
        started++;
    work(&campaign);
    while (started) pthread_join(threads[--started], NULL);
    pthread_attr_destroy(&attributes);
    clear_progress(&campaign);
    totals->seconds = seconds_now() - campaign.start;
    return !diag_failed(diag);
}
