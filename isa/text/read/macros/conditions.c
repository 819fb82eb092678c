/* .if and its kin. */
#include "isa/text/read/macros/expander.h"

enum { NEGATIVE = 1, ZERO = 2, POSITIVE = 4 };

/* A test gives the sign of something, and an arm is taken for some of the three. */
typedef bool (*Test)(Expander *expander, int64_t *value);

static bool test_value(Expander *expander, int64_t *value) {
    return scan_integer(&expander->reader, value);
}

static bool test_defined(Expander *expander, int64_t *value) {
    Word name = scan_name(&expander->reader);
    *value = equate_text(&expander->reader, name) ||
             map_get_index(&expander->labels, name.start, name.length) >= 0;
    return name.length || scan_expected(&expander->reader, "a name");
}

static bool test_blank(Expander *expander, int64_t *value) {
    *value = scan_at_line_end(&expander->reader);
    scan_to_line_end(&expander->reader);
    return true;
}

static Word scan_trimmed(Reader *reader, const char *ends) {
    scan_peek(reader);
    Word text = {reader->at, strcspn(reader->at, ends)};
    reader->at += text.length;
    while (text.length && strchr(" \t", text.start[text.length - 1])) text.length--;
    return text;
}

static bool test_same_text(Expander *expander, int64_t *value) {
    Word first = scan_trimmed(&expander->reader, ",\n");
    if (!scan_expect(&expander->reader, ',')) return false;
    Word second = scan_trimmed(&expander->reader, "\n");
    *value = first.length == second.length && !memcmp(first.start, second.start, first.length);
    return true;
}

static bool test_same_string(Expander *expander, int64_t *value) {
    Reader *reader = &expander->reader;
    Text first = {.arena = reader->arena}, second = {.arena = reader->arena};
    if (!scan_string(reader, &first) || !scan_expect(reader, ',') || !scan_string(reader, &second))
        return false;
    *value = string_equal(text_string(&first), text_string(&second));
    return true;
}

typedef struct {
    const char *names;
    Test test;
    unsigned signs;
} ConditionKind;

static const ConditionKind *find_kind(const char *name) {
    static const ConditionKind kinds[] = {
        {".if .ifne .elseif", test_value, NEGATIVE | POSITIVE},
        {".ifeq", test_value, ZERO},
        {".iflt", test_value, NEGATIVE},
        {".ifle", test_value, NEGATIVE | ZERO},
        {".ifgt", test_value, POSITIVE},
        {".ifge", test_value, ZERO | POSITIVE},
        {".ifdef", test_defined, POSITIVE},
        {".ifndef .ifnotdef", test_defined, ZERO},
        {".ifb", test_blank, POSITIVE},
        {".ifnb", test_blank, ZERO},
        {".ifc", test_same_text, POSITIVE},
        {".ifnc", test_same_text, ZERO},
        {".ifeqs", test_same_string, POSITIVE},
        {".ifnes", test_same_string, ZERO},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_in_list(name, kinds[i].names)) return &kinds[i];
    return NULL;
}

bool is_condition_directive(const char *name) {
    if (!string_starts_with(name, ".if") && !string_starts_with(name, ".e")) return false;
    return string_in_list(name, ".else .endif") || find_kind(name);
}

/* `kind` is NULL for .else. The test of an arm that cannot be taken is not even read. */
static bool start_arm(Expander *expander, const ConditionKind *kind) {
    Condition *condition = &VEC_LAST(&expander->conditions);
    condition->is_active = false;
    if (condition->is_settled) return true;
    int64_t value = 0;
    if ((kind && !kind->test(expander, &value)) || !scan_expect_line_end(&expander->reader))
        return false;
    condition->is_active = condition->is_settled = !kind || kind->signs & (value < 0 ? NEGATIVE
                                                                           : value   ? POSITIVE
                                                                                     : ZERO);
    return true;
}

bool condition_read(Expander *expander, const char *name) {
    Reader *reader = &expander->reader;
    if (string_starts_with(name, ".if")) {
        VEC_PUSH(reader->arena, &expander->conditions,
                 {.line = expander->line.number, .is_settled = !condition_is_active(expander)});
        return start_arm(expander, find_kind(name));
    }
    if (expander->conditions.count == expander->outer_conditions)
        return scan_error(reader, reader->at, "this %s follows no .if", name);
    if (string_equal(name, ".endif")) {
        expander->conditions.count--;
        return scan_expect_line_end(reader);
    }
    Condition *condition = &VEC_LAST(&expander->conditions);
    if (condition->has_else) return scan_error(reader, reader->at, "this %s follows .else", name);
    condition->has_else = string_equal(name, ".else");
    return start_arm(expander, find_kind(name));
}
