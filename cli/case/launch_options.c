/* A launch from the command line or a `// wavesim:` comment, with defaults for what is left out. */
#include "base/file.h"
#include "base/random.h"
#include "cli/case/case.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_GRID = 64, DEFAULT_RANDOM_BOUND = 100 };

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

typedef struct {
    Arena *arena;
    const Kernel *kernel;
    Case *test;
    Diag *diag;
} Builder;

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

static bool apply_shape(Builder *b, const Options *options) {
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

/* The element of "float4*" is float. An unknown type is taken as unsigned integers. */
static Element declared_element(Arena *arena, const Parameter *parameter, unsigned *vector_length) {
    Element element = ELEMENT_UINT;
    *vector_length = 1;
    if (!parameter) return element;
    size_t letters = strcspn(parameter->type_name, "0123456789* ");
    if (element_find(arena_strndup(arena, parameter->type_name, letters), &element)) {
        unsigned long length = strtoul(parameter->type_name + letters, NULL, 10);
        *vector_length = length == 3 ? 4 : (unsigned)MIN(MAX(length, 1), 16);
    } else if (parameter->kind == PARAMETER_VALUE && parameter->size != 4)
        element = parameter->size == 8   ? ELEMENT_ULONG
                  : parameter->size == 2 ? ELEMENT_USHORT
                                         : ELEMENT_UCHAR;
    return element;
}

/* list = "@" file | number ("," number)* */
static bool read_list(Builder *b, const char *list, Element element, Span span, Values *values) {
    if (list[0] == '@')
        return data_file_read(
            b->arena, span.source ? path_beside(b->arena, span.source->name, list + 1) : list + 1,
            element, span, values, b->diag);
    for (const char *at = list;; at++) {
        const char *word = arena_strndup(b->arena, at, strcspn(at, ","));
        uint64_t bits;
        const char *problem = element_parse(element, word, &bits);
        if (problem)
            return diag_error(b->diag, span, "as a value of type %s, '%s' %s",
                              element_name(element), word, problem);
        VEC_PUSH(b->arena, values, bits);
        if (!*(at += strlen(word))) return true;
    }
}

/* From 0 up to the bound, and the same on every run. */
static void fill_at_random(const Argument *argument, size_t position, uint64_t bound_bits) {
    Random random = {position};
    double bound = element_to_double(argument->element, bound_bits);
    for (size_t i = 0; i < buffer_count(argument); i++) {
        uint64_t bits = random_next(&random) % MAX(bound_bits, 1);
        if (element_is_float(argument->element))
            element_from_double(argument->element,
                                random_below(&random, 1 << 16) * bound / (1 << 16), &bits);
        buffer_set(argument, i, bits);
    }
}

/* `count` is 0 where the user gave none. */
static bool build_buffer(Builder *b, size_t index, const char *data, uint64_t count,
                         uint64_t default_count) {
    Argument *argument = &b->test->launch.arguments.items[index];
    const char *word = arena_strndup(b->arena, data, strcspn(data, ":")),
               *number = data + strlen(word);
    bool is_random = string_equal(word, "random"),
         is_pattern = is_random || string_in_list(word, "zeros iota");
    Values values = {0};
    const char *list = !is_pattern ? data
                       : *number   ? number + 1
                       : is_random ? arena_printf(b->arena, "%d", DEFAULT_RANDOM_BOUND)
                                   : "0";
    if (!read_list(b, list, argument->element, argument->span, &values)) return false;
    if (!values.count) return diag_error(b->diag, argument->span, "'%s' holds no values", list + 1);
    if (count && values.count > count)
        return diag_error(b->diag, argument->span, "%zu values do not fit in a buffer of %" PRIu64,
                          values.count, count);
    b->test->has_default_size.items[index] = !count && string_in_list(data, "zeros iota");
    if (!count) count = data[0] == '@' ? values.count : MAX(values.count, default_count);
    if (!buffer_allocate(b->arena, &b->test->launch, argument, count, b->diag)) return false;
    if (is_random) fill_at_random(argument, index, values.items[0]);
    else if (string_equal(word, "iota")) buffer_count_up(argument, values.items[0]);
    else if (!is_pattern) {
        for (size_t i = 0; i < values.count; i++) buffer_set(argument, i, values.items[i]);
        buffer_repeat(argument, values.count);
    }
    return true;
}

static bool build_value(Builder *b, Argument *argument, const char *data, size_t declared_size) {
    Values values = {0};
    if (!read_list(b, data, argument->element, argument->span, &values)) return false;
    argument->size = values.count * element_size(argument->element);
    if (values.count == 1 && declared_size % argument->size == 0)
        argument->size = MAX(argument->size, declared_size);
    argument->bytes = arena_alloc(b->arena, argument->size);
    for (size_t i = 0; i < values.count; i++) buffer_set(argument, i, values.items[i]);
    buffer_repeat(argument, values.count);
    return true;
}

/* value = type? ("[" count? "]")? ":"? data?, where nothing at all asks for the default. */
static bool build_argument(Builder *b, size_t index, const char *text, Span span) {
    const Parameter *parameter = kernel_explicit_parameter(b->kernel, index);
    Argument *argument = &b->test->launch.arguments.items[index];
    unsigned vector_length;
    *argument =
        (Argument){.element = declared_element(b->arena, parameter, &vector_length), .span = span};
    const char *type = arena_strndup(b->arena, text, strcspn(text, "[:"));
    bool is_local = string_equal(type, "local");
    if (is_local || element_find(type, &argument->element)) text += strlen(type);
    bool has_brackets = *text == '[';
    uint64_t count = 0, items = launch_item_count(&b->test->launch);
    if (has_brackets) {
        char *end;
        count = strtoull(text + 1, &end, 10);
        if (*end != ']' || (end > text + 1 && !count))
            return diag_error(b->diag, span, "expected a count in '%s', such as [64]", text);
        text = end + 1;
    }
    text += *text == ':';
    argument->kind = is_local ? PARAMETER_LOCAL
                     : has_brackets && !(parameter && parameter->kind == PARAMETER_LOCAL)
                         ? PARAMETER_BUFFER
                     : parameter ? parameter->kind
                                 : PARAMETER_VALUE;
    const char **description = &b->test->descriptions.items[index];
    if (argument->kind == PARAMETER_BUFFER) {
        *description = *text ? text : parameter && parameter->use != USE_UNKNOWN ? "iota" : "zeros";
        return build_buffer(b, index, *description, count, items * vector_length);
    }
    if (argument->kind == PARAMETER_VALUE) {
        uint64_t largest = low_bits(8 * element_size(argument->element) - 1);
        *description = *text ? text
                       : element_is_float(argument->element)
                           ? "1"
                           : arena_printf(b->arena, "%" PRIu64, MIN(items, largest));
        return build_value(b, argument, *description, parameter ? parameter->size : 0);
    }
    uint64_t bytes =
        MIN(count ? count : MIN(items, MAX_GROUP_SIZE) * vector_length, MAX_LDS_BYTES + 1) *
        element_size(argument->element);
    if ((*text && element_parse(ELEMENT_UINT, text, &bytes)) || bytes > MAX_LDS_BYTES)
        return diag_error(b->diag, span,
                          "local memory is given as a number of bytes, up to the limit of %d",
                          MAX_LDS_BYTES);
    argument->size = bytes;
    return true;
}

static bool add_expectation(Builder *b, const Option *option) {
    size_t index;
    const char *list;
    Values values = {0};
    if (!case_find_argument(b->kernel, option, &index, &list, b->diag)) return false;
    const Argument *argument =
        index < b->test->launch.arguments.count ? &b->test->launch.arguments.items[index] : NULL;
    if (!argument || argument->kind != PARAMETER_BUFFER)
        return diag_error(b->diag, option->span, "--expect needs a buffer");
    if (!read_list(b, list, argument->element, option->span, &values)) return false;
    Expectation expectation = {
        .argument = index + 1, .element = argument->element, .mask = UINT64_MAX};
    VEC_FOR(value, &values) VEC_PUSH(b->arena, &expectation.values, {.bits = *value});
    VEC_PUSH(b->arena, &b->test->expectations, expectation);
    return values.count || diag_error(b->diag, option->span, "'%s' holds no values", list + 1);
}

/* An argument that an option replaced may no longer suit what is expected of it. */
static bool check_expectations(const Case *test, Diag *diag) {
    VEC_FOR(expectation, &test->expectations) {
        const Argument *argument =
            expectation->argument ? &test->launch.arguments.items[expectation->argument - 1] : NULL;
        if (argument &&
            (argument->kind != PARAMETER_BUFFER || argument->element != expectation->element ||
             buffer_count(argument) < expectation->values.count))
            return diag_error(diag, argument->span,
                              "argument %zu cannot hold the %zu %s values that are expected of it",
                              expectation->argument - 1, expectation->values.count,
                              element_name(expectation->element));
    }
    return true;
}

bool case_apply_options(Arena *arena, const Options *options, const Kernel *kernel,
                        bool has_case_file, Case *test, Diag *diag) {
    Builder builder = {arena, kernel, test, diag};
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
        if (!build_argument(&builder, i, chosen[i] ? strchr(chosen[i]->value, '=') + 1 : "",
                            chosen[i] ? chosen[i]->span : test->launch.span))
            return false;
    }
    VEC_FOR(option, &options->given)
        if (option_is(option, "--expect") && !add_expectation(&builder, option)) return false;
    return check_expectations(test, diag);
}
