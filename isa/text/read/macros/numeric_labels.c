/* `1:` may be defined many times. `1b` refers to the last one above, and `1f` to the next below. */
#include "isa/text/read/macros/expander.h"

#include <stdlib.h>

#define DIGITS "0123456789"

enum { LONGEST_NAME = 32 };

struct NumericLabel {
    unsigned long long number;
    uint32_t definitions;
    Line awaited_at; /* the first `1f` since the last definition; line 0 if there is none */
};

size_t numeric_label_length(const char *at) {
    size_t length = strspn(at, DIGITS);
    return at[length + strspn(at + length, " \t")] == ':' ? length : 0;
}

static NumericLabel *find_label(Expander *expander, const char *digits) {
    Arena *arena = expander->reader.arena;
    unsigned long long number = strtoull(digits, NULL, 10);
    void **slot = map_slot(arena, &expander->numeric_labels, &number, sizeof number);
    if (!*slot) {
        *slot = arena_copy(arena, &(NumericLabel){.number = number}, sizeof(NumericLabel));
        VEC_PUSH(arena, &expander->numeric_label_list, *slot);
    }
    return *slot;
}

static void add_name(Expander *expander, const NumericLabel *label, uint32_t definition) {
    text_printf(&expander->output, ".L%llu$%u", label->number, definition);
}

void numeric_labels_define(Expander *expander, Word number) {
    NumericLabel *label = find_label(expander, number.start);
    label->awaited_at = (Line){0};
    add_name(expander, label, ++label->definitions);
}

static size_t token_length(const char *at) {
    size_t length = *at == '"' ? 1 + strcspn(at + 1, "\"\n") : 0;
    if (length) return length + (at[length] == '"');
    while (is_word_character(at[length])) length++;
    return MAX(length, 1);
}

bool numeric_labels_refer(Expander *expander, Word text) {
    for (const char *at = text.start, *end = at + text.length; at < end;) {
        size_t length = MIN(token_length(at), (size_t)(end - at));
        char direction = at[length - 1];
        if (length == 1 || strspn(at, DIGITS) != length - 1 || !strchr("bf", direction))
            text_append(&expander->output, at, length);
        else {
            NumericLabel *label = find_label(expander, at);
            if (direction == 'b' && !label->definitions)
                return scan_error(&expander->reader, at, "there is no label '%llu:' above",
                                  label->number);
            if (direction == 'f' && !label->awaited_at.number) label->awaited_at = expander->line;
            add_name(expander, label, label->definitions + (direction == 'f'));
            if (!expander_charge(expander, 0, LONGEST_NAME)) return false;
        }
        at += length;
    }
    return true;
}

bool numeric_labels_check(Expander *expander) {
    VEC_FOR(label, &expander->numeric_label_list) {
        if (!(*label)->awaited_at.number) continue;
        expander->line = (*label)->awaited_at;
        return scan_error(&expander->reader, NULL, "there is no label '%llu:' below",
                          (*label)->number);
    }
    return true;
}
