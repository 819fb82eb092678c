#include "cli/help/help.h"

static const char opening[] =
    ".TH WAVESIM 1 \"\" \"wavesim " WAVESIM_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\n"
    "wavesim \\- lower, simulate, show and test AMDGPU exec\\-mask control flow\n"
    ".SH SYNOPSIS\n"
    ".B wavesim\n.I COMMAND\n[\\fIOPTION\\fR]... [\\fIINPUT\\fR]...\n.br\n"
    ".B wavesim\n\\fB\\-\\-help\\fR | \\fB\\-\\-version\\fR | \\fB\\-\\-man\\-page\\fR |\n"
    "\\fB\\-\\-completion\\fR \\fBbash\\fR|\\fBzsh\\fR|\\fBfish\\fR\n"
    ".SH DESCRIPTION\n"
    "wavesim lowers OpenCL C to AMDGPU code, runs that or a compiler's code with real EXEC, VCC\n"
    "and SCC, shows which lanes are live and why, and tests the code against its source.\n.PP\n"
    "An \\fIINPUT\\fR is a case file (.json), OpenCL C (.cl), assembly (.s, or \\- for standard\n"
    "input), a code object (.hsaco, .co, .o), MIR (.mir) or, with \\fB\\-\\-compiler\\fR, LLVM IR\n"
    "(.ll).\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nAll is well.\n"
    ".TP\n.B 1\nThe simulated program is wrong: a mismatch, a fault or a finding.\n"
    ".TP\n.B 2\nwavesim could not do the job: usage, bad input, or something unsupported.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nTurns colour off, unless \\fB\\-\\-color always\\fR is given.\n"
    ".TP\n.B WAVESIM_PORTABLE\nMakes the simulator do without AVX2. The results are the same.\n"
    ".TP\n.B TMPDIR\nWhere the files of an outside compiler go.\n"
    ".SH SEE ALSO\n"
    "The manual, in \\fIshare/doc/wavesim\\fR under the installation's prefix.\n";

/* Adds text so that roff takes none of it as a request. */
static void add_escaped(Text *text, const char *string) {
    for (const char *at = string; *at; at++) {
        if (*at == '.' && text->bytes[text->length - 1] == '\n') text_add(text, "\\&");
        if (*at == '\\') text_add(text, "\\e");
        else if (*at == '-') text_add(text, "\\-");
        else if (*at == '\'') text_add(text, "\\(aq");
        else text_add_char(text, *at);
    }
}

static void add_table(Text *text, const OptionSpec *table) {
    for (const OptionSpec *spec = table; spec->name; spec++) {
        text_add(text, ".TP\n\\fB");
        add_escaped(text, spec->name);
        text_add(text, spec->value ? " \\fI" : "");
        add_escaped(text, spec->value ? spec->value : "");
        text_add(text, "\\fR\n");
        add_escaped(text, spec->help);
        text_add_char(text, '\n');
    }
}

static bool command_has(const Command *command, const OptionSpec *table) {
    for (const OptionSpec *const *own = command->options; *own; own++)
        if (*own == table) return true;
    return false;
}

static Strings commands_with(Arena *arena, const Command *const *commands,
                             const OptionSpec *table) {
    Strings names = {0};
    for (; *commands; commands++)
        if (command_has(*commands, table)) VEC_PUSH(arena, &names, (*commands)->name);
    return names;
}

static void add_command(Text *text, const Command *const *commands, const Command *command) {
    text_printf(text, ".SS wavesim %s [OPTION]... ", command->name);
    add_escaped(text, command->operands);
    text_add_char(text, '\n');
    add_escaped(text, command->summary);
    text_add(text, ".\n");
    for (const OptionSpec *const *table = command->options; *table; table++)
        if (commands_with(text->arena, commands, *table).count == 1) add_table(text, *table);
    text_add(text, ".PP\n.EX\n");
    add_escaped(text, command->examples);
    text_add(text, ".EE\n");
}

/* A table that several commands share is given once, where the first of them has it. */
static void add_shared_options(Text *text, const Command *const *commands) {
    const char *last_heading = "";
    for (const Command *const *command = commands; *command; command++)
        for (const OptionSpec *const *table = (*command)->options; *table; table++) {
            Strings users = commands_with(text->arena, commands, *table);
            if (users.count == 1 || users.items[0] != (*command)->name) continue;
            Text heading = {.arena = text->arena};
            VEC_FOR(user, &users)
                text_printf(&heading, "%s%s", heading.length ? ", " : ".SS For ", *user);
            if (!string_equal(text_string(&heading), last_heading))
                text_printf(text, "%s\n", text_string(&heading));
            last_heading = text_string(&heading);
            add_table(text, *table);
        }
}

void man_page_write(Text *text, const Command *const *commands) {
    text_add(text, opening);
    text_add(text, ".SH COMMANDS\nEach is listed with the options that it alone has.\n");
    for (const Command *const *command = commands; *command; command++)
        add_command(text, commands, *command);
    text_add(text, ".SH SHARED OPTIONS\n");
    add_shared_options(text, commands);
    text_add(text, closing);
}
