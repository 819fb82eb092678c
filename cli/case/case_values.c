/* The values in a case file: arguments, registers, and what is expected of them. */
#include "cli/case/case.h"
#include "isa/text/read.h"

/* A value alone counts as a list of one. */
static const cJSON *first_value(const cJSON *node) {
    return cJSON_IsArray(node) ? node->child : node;
}

static const cJSON *next_value(const cJSON *node, const cJSON *value) {
    return value == node ? NULL : value->next;
}

static size_t count_values(const cJSON *node) {
    return cJSON_IsArray(node) ? (size_t)cJSON_GetArraySize(node) : node != NULL;
}

static bool read_type(JsonFile file, const cJSON *node, Element *element) {
    const char *name = "";
    if (!node || !json_read_string(file, node, &name)) return !node;
    if (element_find(name, element)) return true;
    Suggestion suggestion = {.word = name};
    for (Element each = 0; each < ELEMENT_COUNT; each++)
        suggestion_offer(&suggestion, element_name(each));
    json_error(file, node, "'%s' is not a type", name);
    if (!strpbrk(name, "0123456789")) diag_suggest(file.diag, &suggestion);
    return diag_help(file.diag, "the types are char uchar short ushort int uint long ulong half "
                                "float double; a vector is a list of values");
}

static bool read_allowance(JsonFile file, const cJSON *node, double *allowance) {
    uint64_t bits = 0;
    if (node && !json_read_element(file, node, ELEMENT_DOUBLE, &bits)) return false;
    *allowance = double_from_bits(bits);
    return *allowance >= 0 || json_error(file, node, "\"%s\" cannot be negative", node->string);
}

/* `holder` is the object with "ulp" and "tolerance", if there is one. */
static bool read_expectation(Arena *arena, JsonFile file, const cJSON *values, const cJSON *holder,
                             Expectation *expectation) {
    VEC_RESERVE(arena, &expectation->values, count_values(values));
    for (const cJSON *value = first_value(values); value; value = next_value(values, value)) {
        Expected expected = {.matches_anything = cJSON_IsNull(value)};
        if (!expected.matches_anything &&
            !json_read_element(file, value, expectation->element, &expected.bits))
            return false;
        VEC_PUSH(arena, &expectation->values, expected);
    }
    return read_allowance(file, json_member(holder, "ulp"), &expectation->ulp) &&
           read_allowance(file, json_member(holder, "tolerance"), &expectation->tolerance);
}

static bool fill(JsonFile file, const cJSON *values, const Argument *argument) {
    size_t count = 0;
    for (const cJSON *value = first_value(values); value; value = next_value(values, value)) {
        uint64_t bits;
        if (!json_read_element(file, value, argument->element, &bits)) return false;
        buffer_set(argument, count++, bits);
    }
    buffer_repeat(argument, count);
    return count || json_error(file, values, "\"%s\" is empty", values->string);
}

static bool read_buffer(Arena *arena, JsonFile file, const cJSON *node, Case *test,
                        Argument *argument) {
    const cJSON *data = json_member(node, "data"), *iota = json_member(node, "iota"),
                *expect = json_member(node, "expect"), *given_count = json_member(node, "count");
    uint64_t count = count_values(data ? data : expect), first;
    if (data && iota) return json_error(file, iota, "give either \"data\" or \"iota\", not both");
    if (!data && !expect && !given_count)
        return json_error(
            file, node,
            "an argument needs \"value\", or a length from \"count\", \"data\" or \"expect\"");
    if (!json_read_count(file, given_count, 0, MAX_BUFFER_BYTES, &count)) return false;
    if (count_values(data) > count || count_values(expect) > count)
        return json_error(file, count_values(data) > count ? data : expect,
                          "this is longer than the buffer, which has %zu elements", (size_t)count);
    if (!buffer_allocate(arena, &test->launch, argument, count, file.diag) ||
        (data && !fill(file, data, argument)))
        return false;
    if (iota && !json_read_element(file, iota, argument->element, &first)) return false;
    if (iota) buffer_count_up(argument, first);
    const cJSON *ulp = json_member(node, "ulp"),
                *allowance = ulp ? ulp : json_member(node, "tolerance");
    if (!expect)
        return !allowance || json_error(file, allowance, "\"%s\" does nothing without \"expect\"",
                                        allowance->string);
    if (count && !count_values(expect))
        return json_error(file, expect, "\"expect\" is empty, so it would check nothing");
    VEC_PUSH(arena, &test->expectations,
             {.argument = test->launch.arguments.count,
              .element = argument->element,
              .mask = UINT64_MAX});
    return json_check_list(file, expect) &&
           read_expectation(arena, file, expect, node, &VEC_LAST(&test->expectations));
}

static bool read_argument(Arena *arena, JsonFile file, const cJSON *node, Case *test) {
    if (!json_check_object(file, node, "type value data iota count expect ulp tolerance local"))
        return false;
    const cJSON *local = json_member(node, "local"), *value = json_member(node, "value"),
                *type = json_member(node, "type");
    VEC_PUSH(arena, &test->launch.arguments,
             {.kind = local   ? PARAMETER_LOCAL
                      : value ? PARAMETER_VALUE
                              : PARAMETER_BUFFER,
              .span = json_span(file, node)});
    Argument *argument = &VEC_LAST(&test->launch.arguments);
    if (local) {
        uint64_t size = 0;
        bool valid = json_check_object(file, node, "local") &&
                     json_read_count(file, local, 0, MAX_LDS_BYTES, &size);
        argument->size = size;
        return valid;
    }
    if (!type) return json_error(file, node, "this argument has no \"type\"");
    if (!read_type(file, type, &argument->element)) return false;
    if (!value) return read_buffer(arena, file, node, test, argument);
    argument->size = count_values(value) * element_size(argument->element);
    argument->bytes = arena_alloc(arena, argument->size);
    return json_check_object(file, node, "type value") && fill(file, value, argument);
}

bool case_read_arguments(Arena *arena, JsonFile file, const cJSON *list, Case *test) {
    if (!json_check_list(file, list)) return false;
    if (count_values(list) > MAX_REGIONS)
        return json_error(file, list, "there are more arguments than the limit of %d", MAX_REGIONS);
    for (const cJSON *node = list->child; node; node = node->next)
        if (!read_argument(arena, file, node, test)) return false;
    return true;
}

/* Reads a key such as "v2.h" into the fields of an expectation that describe a register. */
static bool read_register_name(Arena *arena, JsonFile file, const cJSON *node, Mode mode,
                               Expectation *place) {
    const char *name = node->string;
    bool is_high = string_ends_with(name, ".h"), is_half = is_high || string_ends_with(name, ".l");
    *place = (Expectation){
        .register_name = arena_strdup(arena, name), .shift = is_high ? 16 : 0, .mask = UINT64_MAX};
    if (!assembly_read_register(arena_strndup(arena, name, strlen(name) - (is_half ? 2 : 0)), mode,
                                &place->registers) ||
        place->registers.dwords > 2 - is_half)
        return json_error(file, node, "'%s' is not a register of up to 64 bits on %s", name,
                          mode.target->name);
    place->element = is_half                        ? ELEMENT_USHORT
                     : place->registers.dwords == 2 ? ELEMENT_ULONG
                                                    : ELEMENT_UINT;
    return true;
}

static bool check_lane_count(JsonFile file, const cJSON *node, const Expectation *place,
                             Mode mode) {
    size_t most = place->registers.kind == OPERAND_VGPR ? mode.wave_size : 1;
    return (place->values.count && place->values.count <= most) ||
           json_error(file, node, "'%s' holds from 1 to %zu value%s", place->register_name, most,
                      plural(most));
}

bool case_read_registers(Arena *arena, JsonFile file, const cJSON *object, Mode mode, Case *test) {
    if (!cJSON_IsObject(object)) return json_check_object(file, object, "");
    for (const cJSON *node = object->child; node; node = node->next) {
        Expectation place;
        if (!read_register_name(arena, file, node, mode, &place) ||
            !read_expectation(arena, file, node, NULL, &place) ||
            !check_lane_count(file, node, &place, mode))
            return false;
        if (operand_is_sgpr(place.registers, REG_SCC) && place.values.items[0].bits > 1)
            return json_error(file, node, "scc is 0 or 1");
        for (unsigned dword = 0; dword < place.registers.dwords; dword++) {
            RegisterValue value = {.registers = operand_dword(place.registers, dword),
                                   .mask = place.element == ELEMENT_USHORT ? 0xffffU << place.shift
                                                                           : UINT32_MAX};
            for (size_t lane = 0;
                 lane < (cJSON_IsArray(node) ? place.values.count : mode.wave_size); lane++) {
                Expected given = place.values.items[cJSON_IsArray(node) ? lane : 0];
                value.lanes[lane] = (uint32_t)(given.bits >> 32 * dword << place.shift);
                value.which_lanes |= (uint64_t)!given.matches_anything << lane;
            }
            VEC_PUSH(arena, &test->launch.registers, value);
        }
    }
    return true;
}

bool case_read_expected_registers(Arena *arena, JsonFile file, const cJSON *object, Mode mode,
                                  Case *test) {
    if (!cJSON_IsObject(object)) return json_check_object(file, object, "");
    for (const cJSON *node = object->child; node; node = node->next) {
        Expectation expectation;
        if (!read_register_name(arena, file, node, mode, &expectation)) return false;
        const cJSON *values = node, *holder = NULL;
        if (cJSON_IsObject(node)) {
            unsigned room = element_size(expectation.element);
            holder = node;
            values = json_member(node, "expect");
            if (!json_check_object(file, node, "type expect tolerance ulp mask") ||
                !read_type(file, json_member(node, "type"), &expectation.element))
                return false;
            if (!values) return json_error(file, node, "this has no \"expect\"");
            if (element_size(expectation.element) > room)
                return json_error(file, node, "a %s does not fit in this register",
                                  element_name(expectation.element));
            if (json_member(node, "mask") && !json_read_element(file, json_member(node, "mask"),
                                                                ELEMENT_ULONG, &expectation.mask))
                return false;
        }
        expectation.for_every_lane =
            !cJSON_IsArray(values) && expectation.registers.kind == OPERAND_VGPR;
        if (!read_expectation(arena, file, values, holder, &expectation) ||
            !check_lane_count(file, node, &expectation, mode))
            return false;
        VEC_PUSH(arena, &test->expectations, expectation);
    }
    return true;
}
