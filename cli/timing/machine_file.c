#include "cli/timing/machine_file.h"

#include "base/bits.h"
#include "base/file.h"
#include "cli/case/json.h"

static bool read_figure(JsonFile file, const cJSON *member, Machine *machine) {
    Suggestion suggestion = {.word = member->string};
    for (const Figure *figure = figure_table; figure < figure_table + FIGURE_COUNT; figure++) {
        suggestion_offer(&suggestion, figure->name);
        if (!string_equal(figure->name, member->string)) continue;
        int32_t *place = machine_figure(machine, figure);
        uint64_t value = 0;
        if (!json_read_count(file, member, (uint64_t)figure->least, (uint64_t)figure->most, &value))
            return false;
        if ((place == &machine->line_bytes || place == &machine->lds_banks) &&
            !is_power_of_two(value))
            return json_error(file, member, "'%s' must be a power of two", figure->name);
        *place = (int32_t)value;
        return true;
    }
    json_error(file, member, "'%s' is not a figure of the cycle model", member->string);
    if (suggestion.best) return diag_suggest(file.diag, &suggestion);
    return diag_help(file.diag, "'wavesim timing --figures' lists them");
}

static bool read_machine(Arena *arena, const Option *option, Machine *machine, Diag *diag) {
    JsonFile file = {file_read_source(arena, option->value, option->span, diag), diag};
    cJSON *root = file.source ? json_parse(file) : NULL;
    if (!root) return false;
    bool is_good = cJSON_IsObject(root) ||
                   json_error(file, root, "a machine is an object, such as {\"l0_latency\": 40}");
    for (const cJSON *member = root->child; member && is_good; member = member->next)
        is_good = read_figure(file, member, machine);
    cJSON_Delete(root);
    return is_good;
}

bool machine_from_options(Arena *arena, const Options *options, const Target *target,
                          Machine *machine, Diag *diag) {
    *machine = machine_default(target);
    const Option *file = option_find(options, "--machine");
    if (file && !read_machine(arena, file, machine, diag)) return false;
    uint64_t count = (uint64_t)machine->compute_units;
    if (!option_number(options, "--cus", 1, MAX_COMPUTE_UNITS, &count, diag)) return false;
    machine->compute_units = (int32_t)count;
    return true;
}
