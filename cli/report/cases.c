#include "cli/report/report.h"
#include "cli/terminal/terminal.h"

#include "cli/terminal/interrupt.h"
#include "cli/terminal/progress.h"

enum { DEFAULT_SHOWN_ELEMENTS = 64 };

const OptionSpec report_options[] = {
    {"--json", NULL, "print JSON, and nothing else, on standard output", 0},
    {"--show", "N", "print up to N elements of each output buffer (default 64)", 0},
    {0},
};

typedef struct {
    const Options *options;
    CaseRunner runner;
    cJSON *json; /* the list of cases, with --json */
    uint64_t shown_elements;
    size_t tally[STATUS_ERROR + 1];
} Batch;

static void add_verdict(Text *text, const Job *job, Status status, const char *remark) {
    static const char *const words[] = {"pass ", "FAIL ", "ERROR"};
    text_printf(text, "%s ", words[status]);
    text_add_untrusted(text, job->file);
    if (*job->name) text_add(text, ": ");
    text_add_untrusted(text, job->name);
    if (remark && status == STATUS_OK) text_printf(text, " (%s)", remark);
    text_add_char(text, '\n');
}

/* `result` is NULL after an error. A case that is alone is told in full. */
static void report_case(Batch *batch, const Job *job, const RunResult *result, const char *remark,
                        bool is_alone, const Diag *diag) {
    Status status = !result                  ? terminal_error(diag)
                    : result->findings.count ? STATUS_WRONG
                                             : STATUS_OK;
    batch->tally[status]++;
    if (batch->json) {
        cJSON_AddItemToArray(batch->json, report_json(job, result, diag));
        return;
    }
    Text text = {.arena = diag->arena};
    if (result && is_alone) {
        report_launch(&text, job);
        report_buffers(&text, job, batch->shown_elements);
        report_divergence(&text, job, result);
        if (result->timing) report_cycles(&text, job, result);
        if (status != STATUS_OK || remark || job->test.expectations.count)
            text_add_char(&text, '\n');
    }
    if (!is_alone || (result && (status != STATUS_OK || remark || job->test.expectations.count)))
        add_verdict(&text, job, status, remark);
    if (result) report_findings(&text, job, &result->findings);
    if (result && is_alone && job->explanation && *job->explanation)
        text_printf(&text, "\n%s", job->explanation);
    terminal_print(&text);
    terminal_flush(); /* what is done stays told, even after Ctrl-C */
}

static void run_input(Batch *batch, const char *path) {
    Arena input_arena = {0};
    Diag input_diag = {.arena = &input_arena};
    Input input;
    bool is_only_input = batch->options->inputs.count == 1;
    interrupt_name_input(path);
    if (!input_open(&input_arena, path, batch->options, &input, &input_diag)) {
        report_case(batch, &(Job){.file = path, .name = ""}, NULL, NULL, is_only_input,
                    &input_diag);
        input.entries.count = 0;
    }
    for (size_t i = 0; i < input.entries.count; i++) {
        Arena arena = {0};
        Diag diag = {.arena = &arena};
        Job job;
        RunResult result;
        const char *remark = NULL;
        progress_begin(path, i, input.entries.count);
        bool done = job_prepare(&arena, &input, i, batch->options, &job, &diag) &&
                    batch->runner(&arena, &job, &result, &remark, &diag);
        progress_end();
        report_case(batch, &job, done ? &result : NULL, remark,
                    is_only_input && input.entries.count == 1, &diag);
        arena_free(&arena);
    }
    input_close(&input);
    arena_free(&input_arena);
}

Status report_cases(Arena *arena, const Options *options, CaseRunner runner) {
    Batch batch = {.options = options, .runner = runner, .shown_elements = DEFAULT_SHOWN_ELEMENTS};
    Diag diag = {.arena = arena};
    if (!option_number(options, "--show", 0, UINT32_MAX, &batch.shown_elements, &diag))
        return terminal_error(&diag);
    cJSON *document = option_find(options, "--json") ? cJSON_CreateObject() : NULL;
    if (document) batch.json = cJSON_AddArrayToObject(document, "cases");
    VEC_FOR(path, &options->inputs) run_input(&batch, *path);

    Text text = {.arena = arena};
    const size_t *tally = batch.tally;
    if (document) json_add_line(&text, document);
    else if (tally[STATUS_OK] + tally[STATUS_WRONG] + tally[STATUS_ERROR] > 1)
        text_printf(&text, "%zu passed, %zu failed, %zu could not be run\n", tally[STATUS_OK],
                    tally[STATUS_WRONG], tally[STATUS_ERROR]);
    terminal_print(&text);
    return tally[STATUS_ERROR] ? STATUS_ERROR : tally[STATUS_WRONG] ? STATUS_WRONG : STATUS_OK;
}
