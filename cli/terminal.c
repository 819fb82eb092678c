#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const OptionSpec color_options[] = {
    {"--color", "WHEN", "auto (the default), always or never; auto obeys NO_COLOR", 0},
    {0},
};

Status terminal_error(const Diag *diag) {
    Text text = {.arena = diag->arena};
    diag_render(&text, diag);
    fflush(stdout);
    fputs(text_string(&text), stderr);
    return STATUS_ERROR;
}

bool terminal_print(Text *text) {
    fputs(text_string(text), stdout);
    text_truncate(text, 0);
    return !ferror(stdout);
}

bool terminal_wants_color(const Options *options, bool *wanted, Diag *diag) {
    const char *when = option_text(options, "--color"), *no_color = getenv("NO_COLOR"),
               *terminal = getenv("TERM");
    if (when && !string_in_list(when, "auto always never"))
        return diag_error(diag, (Span){0}, "--color takes auto, always or never, not '%s'", when);
    if (when && !string_equal(when, "auto")) *wanted = string_equal(when, "always");
    else
        *wanted = isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
                  !(terminal && string_equal(terminal, "dumb"));
    return true;
}
