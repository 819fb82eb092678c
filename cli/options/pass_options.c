#include "cli/options/pass_options.h"

#include <stdio.h>

const OptionSpec pass_options[] = {
    {"--dump-after", "PASS", "show the code after a pass, or after `all`, on standard error", 0},
    {"--disable", "PASS", "leave a pass out", 0},
    {"--remarks", NULL, "say on standard error why each pass fired or did not", 0},
    {"--list-passes", NULL, "list the passes in the order that they run", 0},
    {0},
};

static void add_names(Arena *arena, Strings *names, const char *list) {
    do {
        size_t length = strcspn(list, ",");
        VEC_PUSH(arena, names, arena_strndup(arena, list, length));
        list += length;
    } while (*list++);
}

static Text *new_text(Arena *arena) {
    return arena_copy(arena, &(Text){.arena = arena}, sizeof(Text));
}

void pass_options_read(Arena *arena, const Options *options, LowerOptions *lower) {
    lower->optimizes = true;
    VEC_FOR(option, &options->given) {
        if (string_in_list(option->spec->name, "-O0 -O2"))
            lower->optimizes = option_is(option, "-O2");
        if (option_is(option, "--disable")) add_names(arena, &lower->disabled, option->value);
        if (option_is(option, "--dump-after")) add_names(arena, &lower->dump_after, option->value);
    }
    lower->dumps = new_text(arena);
    lower->remarks = option_find(options, "--remarks") ? new_text(arena) : NULL;
}

void pass_options_report(const LowerOptions *lower) {
    if (lower->dumps) fputs(text_string(lower->dumps), stderr);
    if (lower->remarks) fputs(text_string(lower->remarks), stderr);
}

void pass_options_list(Text *text, const Pass *const *passes) {
    static const char *const kinds[] = {
        [PASS_REQUIRED] = "required", [PASS_ALWAYS] = "-O0, -O2", [PASS_OPTIMIZING] = "-O2"};
    int width = 0;
    for (const Pass *const *pass = passes; *pass; pass++)
        width = MAX(width, (int)strlen((*pass)->name));
    for (; *passes; passes++)
        text_printf(text, "%-*s  %-8s  %s\n", width, (*passes)->name, kinds[(*passes)->kind],
                    (*passes)->summary);
}
