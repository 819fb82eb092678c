/* A launch from the command line or a `// wavesim:` comment, with defaults for what is left out. */
#include "cli/case/case.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_GRID = 64, MAX_EXPECTED_VALUES = 1 << 24 };

const OptionSpec launch_options[] = {
    {"--kernel", "NAME", "the kernel to run, if the program has several", OPTION_IN_COMMENT},
    {"--grid", "X[,Y[,Z]]", "work-items in all (default 64)", OPTION_IN_COMMENT},
    {"--group", "X[,Y[,Z]]", "work-items in a work-group", OPTION_IN_COMMENT},
    {"--offset", "X[,Y[,Z]]", "the global offset", OPTION_IN_COMMENT},
    {"--arg", "NAME=VALUE",
     "an argument, by name or position: a number, the bytes of local\n"
     "memory, or a buffer as [TYPE][[COUNT]][:DATA], where DATA is\n"
     "zeros, iota[:FIRST], random[:BOUND], @FILE or a list 1,2,3",
     OPTION_IN_COMMENT},
    {"--expect", "NAME=LIST", "what a buffer should start with afterwards: a list, or @FILE",
     OPTION_IN_COMMENT},
    {"--max-steps", "N", "instructions that one wave may run (default 20000000)",
     OPTION_IN_COMMENT},
    {0},
};

/* Leaves the extent alone, and `count` too, if the option is absent. */
static bool read_extent(const Options *options, const char *name, uint64_t least, uint64_t most,
                        uint64_t extent[3], unsigned *count, Diag *diag) {
    const Option *option = option_find(options, name);
    if (!option) return true;
    extent[1] = extent[2] = least;
    char *end = NULL;
    *count = 0;
    for (const char *at = option->value; *count < 3 && isdigit((unsigned char)*at); at = end + 1) {
        uint64_t value = extent[(*count)++] = strtoull(at, &end, 10);
        if (value < least || value > most) break;
        if (!*end) return true;
        if (*end != ',' && *end != 'x') break;
    }
    return diag_error(diag, option->span,
                      "%s takes one to three numbers from %" PRIu64 " to the limit of %" PRIu64
                      ", such as 64 or 16,8; not '%s'",
                      name, least, most, option->value);
}

static bool apply_shape(CaseBuilder *b, const Options *options) {
    Launch *launch = &b->test->launch;
    uint64_t grid[3], group[3];
    unsigned group_count = 0, offset_count = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        grid[axis] = launch->grid[axis];
        group[axis] = launch->group[axis];
    }
    if (!read_extent(options, "--grid", 1, UINT32_MAX, grid, &launch->dimensions, b->diag) ||
        !read_extent(options, "--group", 1, MAX_GROUP_SIZE, group, &group_count, b->diag) ||
        !read_extent(options, "--offset", 0, UINT64_MAX, launch->offset, &offset_count, b->diag))
        return false;
    b->test->has_default_grid = !launch->dimensions;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->group[axis] = (uint32_t)group[axis];
        launch->grid[axis] = (uint32_t)grid[axis];
        if (!b->test->has_default_grid) continue;
        uint32_t unit =
            group[axis] ? (uint32_t)group[axis] : MAX(b->kernel->required_group[axis], 1);
        launch->grid[axis] = axis ? unit : (uint32_t)align_up(DEFAULT_GRID, unit);
        if (axis == 0 || unit > 1 || axis < offset_count) launch->dimensions = axis + 1;
    }
    if (!b->test->has_default_grid && MAX(group_count, offset_count) > launch->dimensions)
        return diag_error(b->diag, launch->span,
                          "--group and --offset cannot have more dimensions than the grid");
    return option_number(options, "--max-steps", 1, INT64_MAX, &launch->max_steps, b->diag);
}

bool case_find_argument(const Kernel *kernel, const Option *option, size_t *index,
                        const char **rest, Diag *diag) {
    const char *equals = strchr(option->value, '=');
    if (!equals)
        return diag_error(diag, option->span, "%s takes %s, not '%s'", option->spec->name,
                          option->spec->value, option->value);
    const char *name = arena_strndup(diag->arena, option->value, (size_t)(equals - option->value));
    *rest = equals + 1;
    Text names = {.arena = diag->arena};
    const Parameter *parameter;
    for (*index = 0; (parameter = kernel_explicit_parameter(kernel, *index)); ++*index) {
        if (*name && string_equal(parameter->name, name)) return true;
        text_printf(&names, "%s%s", *index ? ", " : "",
                    *parameter->name ? parameter->name : arena_printf(diag->arena, "%zu", *index));
    }
    const char *digits = name + (string_starts_with(name, "arg") ? 3 : 0);
    size_t limit = kernel->has_metadata ? *index : MAX_REGIONS;
    char *end;
    *index = strtoul(digits, &end, 10);
    if (isdigit((unsigned char)*digits) && !*end && *index < limit) return true;
    diag_error(diag, option->span, "kernel '%s' has no parameter '%s'", kernel->name, name);
    return kernel->has_metadata ? diag_help(diag, "its parameters are: %s", text_string(&names))
                                : diag_help(diag, "name them by position, from 0");
}

static bool add_expectation(CaseBuilder *b, const Option *option) {
    size_t index;
    const char *list;
    Values values = {0};
    if (!case_find_argument(b->kernel, option, &index, &list, b->diag)) return false;
    const Argument *argument =
        index < b->test->launch.arguments.count ? &b->test->launch.arguments.items[index] : NULL;
    if (!argument || argument->kind != PARAMETER_BUFFER)
        return diag_error(b->diag, option->span, "--expect needs a buffer");
    if (!case_read_list(b, list, argument->element, option->span, &values)) return false;
    Expectation expectation = {
        .argument = index + 1, .element = argument->element, .mask = UINT64_MAX};
    if (values.count > MAX_EXPECTED_VALUES)
        return diag_error(b->diag, option->span, "--expect has more than the limit of %d values",
                          MAX_EXPECTED_VALUES);
    VEC_RESERVE(b->arena, &expectation.values, values.count);
    for (size_t i = 0; i < values.count; i++)
        VEC_PUSH(b->arena, &expectation.values, {.bits = values_get(&values, i)});
    VEC_PUSH(b->arena, &b->test->expectations, expectation);
    return true;
}

/* An argument that an option replaced may no longer suit what is expected of it. */
static bool check_expectations(const Case *test, Diag *diag) {
    VEC_FOR(expectation, &test->expectations) {
        const Argument *argument =
            expectation->argument ? &test->launch.arguments.items[expectation->argument - 1] : NULL;
        if (!argument ||
            (argument->kind == PARAMETER_BUFFER && argument->element == expectation->element &&
             buffer_count(argument) >= expectation->values.count))
            continue;
        size_t position = expectation->argument - 1, count = expectation->values.count;
        const char *type = element_name(expectation->element);
        diag_error(diag, argument->span,
                   "argument %zu cannot hold the %zu %s values that are expected of it", position,
                   count, type);
        return diag_help(diag, "--arg '%zu=%s[%zu]' makes it such a buffer", position, type, count);
    }
    return true;
}

bool case_apply_options(Arena *arena, const Options *options, const Kernel *kernel,
                        bool has_case_file, Case *test, Diag *diag) {
    CaseBuilder builder = {arena, kernel, test, diag};
    if (!apply_shape(&builder, options)) return false;
    size_t from_file = test->launch.arguments.count,
           count = has_case_file ? from_file : kernel_explicit_count(kernel);
    const Option **chosen = NEW_ARRAY(arena, const Option *, MAX(count, MAX_REGIONS));
    VEC_FOR(option, &options->given) {
        size_t index;
        const char *rest;
        if (!option_is(option, "--arg")) continue;
        if (!case_find_argument(kernel, option, &index, &rest, diag)) return false;
        if (index >= MAX_REGIONS)
            return diag_error(diag, option->span, "there are more arguments than the limit of %d",
                              MAX_REGIONS);
        chosen[index] = option;
        count = MAX(count, index + 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (i >= from_file) VEC_PUSH(arena, &test->launch.arguments, {0});
        VEC_PUSH(arena, &test->descriptions, NULL);
        VEC_PUSH(arena, &test->has_default_size, false);
        if (!chosen[i] && i < from_file) continue;
        if (!chosen[i] && !kernel->has_metadata)
            return diag_error(diag, test->launch.span, "argument %zu is missing", i);
        if (!case_build_argument(&builder, i, chosen[i] ? strchr(chosen[i]->value, '=') + 1 : "",
                                 chosen[i] ? chosen[i]->span : test->launch.span))
            return false;
    }
    VEC_FOR(option, &options->given)
        if (option_is(option, "--expect") && !add_expectation(&builder, option)) return false;
    return check_expectations(test, diag);
}
