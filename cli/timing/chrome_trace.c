#include "cli/timing/chrome_trace.h"

#include "base/file.h"
#include "isa/text/print.h"
#include "sim/timing/machine.h"

#include <inttypes.h>

/* Viewers load the whole file, so of a large launch it holds the start of the first few SIMDs. */
enum { WHOLE_LAUNCH_WAVES = 256, SIMDS_OF_LARGE_LAUNCH = 4, MOST_STEPS = 500000 };

struct ChromeTrace {
    const Program *program;
    const RunOptions *run;
    bool is_large;
    uint64_t steps;
    const char **names; /* as JSON strings, for each entry of Program.code */
    Text json;
};

static const char *instruction_name(ChromeTrace *trace, const Instruction *instruction) {
    const char **name = &trace->names[instruction - trace->program->code.items];
    if (*name) return *name;
    Text text = {.arena = trace->json.arena}, quoted = {.arena = trace->json.arena};
    print_instruction(&text, trace->program, instruction);
    json_add_line(&quoted, cJSON_CreateString(text_string(&text)));
    text_truncate(&quoted, quoted.length - strlen("\n"));
    return *name = text_string(&quoted);
}

/* Leaves the event open. The format has no unit but time, so a cycle is shown as a microsecond. */
static void begin_event(ChromeTrace *trace, char phase, const Wave *wave, const StepTiming *timing,
                        uint64_t cycle) {
    text_printf(&trace->json, ",\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%" PRIu64 ",\"ts\":%" PRIu64,
                phase, timing->simd + 1U, wave->number + 1, cycle);
}

static void name_tracks(ChromeTrace *trace, const Wave *wave, const StepTiming *timing) {
    begin_event(trace, 'M', wave, timing, 0);
    text_printf(&trace->json, ",\"name\":\"process_name\",\"args\":{\"name\":\"SIMD %u\"}}",
                timing->simd);
    begin_event(trace, 'M', wave, timing, 0);
    text_printf(&trace->json, ",\"name\":\"thread_name\",\"args\":{\"name\":\"wave %" PRIu64 "\"}}",
                wave->number);
}

static void add_wait(ChromeTrace *trace, const Wave *wave, const StepTiming *timing, uint64_t end,
                     uint32_t cycles, Cause cause) {
    if (!cycles) return;
    begin_event(trace, 'X', wave, timing, end - cycles);
    text_printf(&trace->json, ",\"dur\":%u,\"cat\":\"wait\",\"name\":\"wait: %s\"}", cycles,
                cause_name(cause));
}

static void add_instruction(ChromeTrace *trace, const Wave *wave, const StepRecord *record) {
    const Instruction *instruction = record->instruction;
    begin_event(trace, 'X', wave, &record->timing, record->timing.cycle);
    text_printf(
        &trace->json,
        ",\"dur\":%d,\"cat\":\"issue\",\"name\":%s,\"args\":{\"line\":%u,\"exec\":\"0x%0*" PRIx64
        "\"",
        trace->run->machine->issue_period, instruction_name(trace, instruction), instruction->line,
        (int)wave->size / 4, record->exec);
    if (instruction->origin.span.line)
        text_printf(&trace->json, ",\"source_line\":%u", instruction->origin.span.line);
    text_add(&trace->json, "}}");
}

static void add_step(void *context, const Wave *wave, const StepRecord *record) {
    ChromeTrace *trace = context;
    const StepTiming *timing = &record->timing;
    if (trace->is_large && timing->simd >= SIMDS_OF_LARGE_LAUNCH) return;
    if (++trace->steps > MOST_STEPS) return;
    if (!record->step) name_tracks(trace, wave, timing);
    if (timing->busy) {
        add_wait(trace, wave, timing, timing->cycle - timing->contended, timing->waited,
                 timing->cause);
        add_wait(trace, wave, timing, timing->cycle, timing->contended, CAUSE_CONTENTION);
        add_instruction(trace, wave, record);
    }
    uint64_t live = wave->state == WAVE_ENDED ? 0 : wave_exec(wave);
    if (record->step && live == record->exec) return;
    begin_event(trace, 'C', wave, timing, timing->cycle);
    text_printf(&trace->json, ",\"name\":\"wave %" PRIu64 "\",\"args\":{\"live lanes\":%u}}",
                wave->number, count_bits(live));
}

ChromeTrace *chrome_trace_attach(Arena *arena, const Job *job, RunOptions *run) {
    const Program *program = job->loaded.program;
    const Launch *launch = &job->test.launch;
    uint64_t waves =
        launch_group_count(launch) * launch_waves_per_group(launch, program->mode.wave_size);
    ChromeTrace *trace = NEW(arena, ChromeTrace);
    *trace = (ChromeTrace){.program = program,
                           .run = run,
                           .is_large = waves > WHOLE_LAUNCH_WAVES,
                           .names = NEW_ARRAY(arena, const char *, program->code.count),
                           .json = {.arena = arena}};
    text_add(&trace->json,
             "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_sort_index\","
             "\"args\":{\"sort_index\":0}}");
    VEC_PUSH(arena, &run->observers, {.context = trace, .after_step = add_step});
    return trace;
}

bool chrome_trace_write(ChromeTrace *trace, const char *path, Diag *diag) {
    text_printf(&trace->json,
                "\n],\"otherData\":{\"target\":\"%s\",\"time\":\"a microsecond is a cycle\","
                "\"all_simds\":%s,\"cut_short\":%s}}\n",
                trace->program->mode.target->name, trace->is_large ? "false" : "true",
                trace->steps > MOST_STEPS ? "true" : "false");
    return file_write(path, trace->json.bytes, trace->json.length, diag);
}
