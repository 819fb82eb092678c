/* The commands, one to a file in cli/commands/. */
#pragma once

#include "cli/options.h"

/* The larger wins. */
typedef enum {
    STATUS_OK = 0,
    STATUS_WRONG = 1, /* the simulated program is wrong */
    STATUS_ERROR = 2, /* wavesim could not do the job */
} Status;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *examples;
    const OptionSpec *const *options;
    size_t least_inputs, most_inputs;
    Status (*run)(Arena *arena, const Options *options);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands/all.def"
#undef COMMAND

/* Runs a whole command line, without the program's own name. */
Status command_main(int count, char **words);

/* terminal.c */
/* Prints a diagnostic on standard error, and returns STATUS_ERROR. */
Status terminal_error(const Diag *diag);
/* Prints the text on standard output, and empties it. False once the output has failed. */
bool terminal_print(Text *text);
/* Sends what is buffered. False once the output has failed. */
bool terminal_flush(void);
/* The last flush. False, after saying why, if some output was lost. */
bool terminal_finish(void);
extern const OptionSpec color_options[];
/* By --color, NO_COLOR, and whether standard output is a terminal. */
bool terminal_wants_color(const Options *options, bool *wanted, Diag *diag);
