#include "cli/report/report.h"

static cJSON *describe_finding(const Finding *finding, unsigned wave_size) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kind", finding_kind_name(finding->kind));
    cJSON_AddStringToObject(object, "message", finding->message);
    if (!finding->instruction) return object;
    cJSON_AddNumberToObject(object, "line", finding->instruction->line);
    if (finding->instruction->origin.span.line)
        cJSON_AddNumberToObject(object, "source_line", finding->instruction->origin.span.line);
    cJSON_AddNumberToObject(object, "wave", (double)finding->wave);
    cJSON_AddNumberToObject(object, "step", (double)finding->step);
    json_add_mask(object, "lanes", finding->lanes, wave_size);
    return object;
}

static void add_stats(cJSON *object, Arena *arena, const Job *job, const RunResult *result) {
    cJSON *stats = cJSON_AddObjectToObject(object, "stats");
    cJSON_AddNumberToObject(stats, "waves", (double)result->stats.waves);
    cJSON_AddNumberToObject(stats, "instructions", (double)result->stats.instructions);
    cJSON_AddNumberToObject(stats, "exec_writes", (double)result->stats.exec_writes);
    cJSON_AddNumberToObject(stats, "utilization", result->stats.utilization);
    if (result->timing) report_cycles_json(stats, arena, job, result);
}

cJSON *report_json(const Job *job, const RunResult *result, const Diag *diag) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", job->file);
    cJSON_AddStringToObject(object, "name", job->name);
    cJSON_AddStringToObject(object, "status",
                            !result                  ? "error"
                            : result->findings.count ? "fail"
                                                     : "pass");
    cJSON *findings = cJSON_AddArrayToObject(object, "findings");
    if (!result) {
        Text message = {.arena = diag->arena};
        diag_add_headline(&message, diag);
        if (diag->help) text_printf(&message, "; %s", diag->help);
        cJSON_AddStringToObject(object, "message", text_string(&message));
        return object;
    }
    VEC_FOR(finding, &result->findings)
        cJSON_AddItemToArray(findings,
                             describe_finding(finding, job->loaded.program->mode.wave_size));
    add_stats(object, diag->arena, job, result);
    return object;
}
