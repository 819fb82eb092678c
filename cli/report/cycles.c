/* Where the cycles went, in all and by line. */
#include "cli/report/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { COSTLIEST_LINES = 8, SOURCE_WIDTH = 50 };

static int compare_cycles(const void *a, const void *b) {
    const LineCost *left = a, *right = b;
    uint64_t left_total = cycles_total(&left->cycles), right_total = cycles_total(&right->cycles);
    if (left_total != right_total) return left_total < right_total ? 1 : -1;
    return (left->place.line > right->place.line) - (left->place.line < right->place.line);
}

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100 * (double)part / (double)whole : 0;
}

static int column_width(Cause cause) {
    return (int)MAX(strlen(cause_name(cause)), strlen("100.0%")) + 1;
}

static void add_shares(Text *text, const Cycles *cycles, uint64_t whole) {
    text_printf(text, "  %5.1f%% ", percent(cycles_total(cycles), whole));
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        uint64_t part = cycles->by_cause[cause];
        if (part) text_printf(text, "%*.1f%%", column_width(cause) - 1, percent(part, whole));
        else text_printf(text, "%*s", column_width(cause), "-");
    }
}

static void add_summary(Text *text, const RunTiming *timing) {
    const Occupancy *occupancy = &timing->occupancy;
    text_printf(text,
                "\n%" PRIu64
                " cycle%s in the model, on %u SIMD%s of a chip with %u compute unit%s; "
                "their VALUs were %.1f%% busy\n",
                timing->cycles, plural(timing->cycles), timing->simds_used,
                plural(timing->simds_used), timing->compute_units, plural(timing->compute_units),
                percent(timing->valu_busy, timing->cycles * timing->simds_used));
    text_printf(text,
                "occupancy %u of %u waves a SIMD, limited by %s (%u VGPRs allocated); this launch "
                "reached %u\n",
                occupancy->waves, occupancy->slots, occupancy->limit, occupancy->vgprs,
                timing->peak_waves);
    if (timing->vector_lines)
        text_printf(text,
                    "vector loads asked for %" PRIu64 " cache line%s, %.1f%% in the first cache\n",
                    timing->vector_lines, plural(timing->vector_lines),
                    percent(timing->vector_hits, timing->vector_lines));
    if (timing->lds_conflict_cycles)
        text_printf(text, "LDS bank conflicts took %" PRIu64 " cycle%s\n",
                    timing->lds_conflict_cycles, plural(timing->lds_conflict_cycles));
}

void report_cycles(Text *text, const Job *job, const RunResult *result) {
    uint64_t whole = cycles_total(&result->timing->spent);
    add_summary(text, result->timing);
    if (!whole) return;
    text_add(text, "\nwhere the waves' cycles went\n   share ");
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        text_printf(text, "%*s", column_width(cause), cause_name(cause));
    text_add(text, "   line\n");
    add_shares(text, &result->timing->spent, whole);
    text_add(text, "    all\n");
    LineCost *costs;
    size_t count = report_cost_by_line(text->arena, job->loaded.program, result, &costs);
    if (!option_find(&job->options, "--by-line")) {
        qsort(costs, count, sizeof(LineCost), compare_cycles);
        count = MIN(count, COSTLIEST_LINES);
    }
    for (size_t i = 0; i < count; i++) {
        if (!cycles_total(&costs[i].cycles)) continue;
        add_shares(text, &costs[i].cycles, whole);
        text_printf(text, "  %5u  ", costs[i].place.line);
        source_add_line(text, costs[i].place.source, costs[i].place.line, SOURCE_WIDTH);
        text_add_char(text, '\n');
    }
}

static void add_causes(cJSON *object, const Cycles *cycles) {
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        cJSON_AddNumberToObject(object, cause_name(cause), (double)cycles->by_cause[cause]);
}

void report_cycles_json(cJSON *stats, Arena *arena, const Job *job, const RunResult *result) {
    const RunTiming *timing = result->timing;
    cJSON_AddNumberToObject(stats, "cycles", (double)timing->cycles);
    cJSON_AddNumberToObject(stats, "occupancy", timing->occupancy.waves);
    cJSON_AddStringToObject(stats, "occupancy_limit", timing->occupancy.limit);
    cJSON_AddNumberToObject(stats, "peak_waves", timing->peak_waves);
    cJSON_AddNumberToObject(stats, "simds", timing->simds_used);
    cJSON_AddNumberToObject(stats, "valu_busy", (double)timing->valu_busy);
    cJSON_AddNumberToObject(stats, "vector_lines", (double)timing->vector_lines);
    cJSON_AddNumberToObject(stats, "vector_hits", (double)timing->vector_hits);
    cJSON_AddNumberToObject(stats, "lds_conflict_cycles", (double)timing->lds_conflict_cycles);
    add_causes(cJSON_AddObjectToObject(stats, "wave_cycles"), &timing->spent);
    if (!option_find(&job->options, "--by-line")) return;
    cJSON *lines = cJSON_AddArrayToObject(stats, "lines");
    LineCost *costs;
    size_t count = report_cost_by_line(arena, job->loaded.program, result, &costs);
    for (const LineCost *cost = costs; cost < costs + count; cost++) {
        cJSON *line = cJSON_CreateObject();
        cJSON_AddNumberToObject(line, cost->is_source ? "source_line" : "line", cost->place.line);
        add_causes(line, &cost->cycles);
        cJSON_AddItemToArray(lines, line);
    }
}
