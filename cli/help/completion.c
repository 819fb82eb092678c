#include "cli/help/help.h"
#include "isa/target.h"

#define FOR_OPTIONS(spec, command)                                             \
    for (const OptionSpec *const *table = (command)->options; *table; table++) \
        for (const OptionSpec *spec = *table; spec->name; spec++)

/* The values that an option takes, between spaces; NULL unless they are few and known. */
static const char *choices(Arena *arena, const OptionSpec *spec) {
    Text words = {.arena = arena};
    if (string_equal(spec->name, "--target"))
        for (TargetId id = 0; id < TARGET_COUNT; id++)
            text_printf(&words, "%s%s", id ? " " : "", target_get(id)->name);
    else if (spec->value && strchr(spec->value, '|'))
        for (const char *at = spec->value; *at; at++)
            text_add_char(&words, (char)(*at == '|' ? ' ' : *at));
    return words.bytes;
}

static bool takes_path(const OptionSpec *spec) {
    return strstr(spec->value, "FILE") || string_in_list(spec->value, "FOLDER DIR PROGRAM");
}

/* For use between single quotes: one line, without what the shells' syntaxes would trip on. */
static const char *describe(Arena *arena, const char *help) {
    Text text = {.arena = arena};
    for (const char *at = help; *at; at++)
        if (*at == '[' || *at == ']') text_add_char(&text, *at == '[' ? '(' : ')');
        else if (*at != '\'' && *at != '\\') text_add_char(&text, (char)(*at == '\n' ? ' ' : *at));
    return text_string(&text);
}

static void write_bash(Text *text, const Command *const *commands) {
    text_add(text, "_wavesim() {\n"
                   "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} "
                   "words=\n"
                   "    if ((COMP_CWORD == 1)); then words='--help --version");
    for (const Command *const *command = commands; *command; command++)
        text_printf(text, " %s", (*command)->name);
    text_add(text, "'\n    else\n        case \"${COMP_WORDS[1]} $before $word\" in\n");
    for (; *commands; commands++) {
        FOR_OPTIONS(spec, *commands)
        if (choices(text->arena, spec))
            text_printf(text, "        '%s %s '*) words='%s' ;;\n", (*commands)->name, spec->name,
                        choices(text->arena, spec));
        text_printf(text, "        '%s '*' -'*) words='--help", (*commands)->name);
        FOR_OPTIONS(spec, *commands) text_printf(text, " %s", spec->name);
        text_add(text, "' ;;\n");
    }
    text_add(text, "        esac\n    fi\n"
                   "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                   "}\ncomplete -o default -F _wavesim wavesim\n");
}

static void write_zsh(Text *text, const Command *const *commands) {
    Arena *arena = text->arena;
    text_add(text, "#compdef wavesim\nif ((CURRENT == 2)); then\n    local -a names=(\n");
    for (const Command *const *command = commands; *command; command++)
        text_printf(text, "        '%s:%s'\n", (*command)->name,
                    describe(arena, (*command)->summary));
    text_add(text, "    )\n    _describe command names\n    return\nfi\n"
                   "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (; *commands; commands++) {
        text_printf(text, "%s) _arguments \\\n", (*commands)->name);
        FOR_OPTIONS(spec, *commands) {
            text_printf(text, "    '*%s[%s]", spec->name, describe(arena, spec->help));
            if (choices(arena, spec)) text_printf(text, ":value:(%s)", choices(arena, spec));
            else if (spec->value) text_add(text, takes_path(spec) ? ":path:_files" : ":value: ");
            text_add(text, "' \\\n");
        }
        text_add(text, "    '--help[options and examples]' '*:input:_files' ;;\n");
    }
    text_add(text, "esac\n");
}

static void write_fish(Text *text, const Command *const *commands) {
    Arena *arena = text->arena;
    for (; *commands; commands++) {
        const char *name = (*commands)->name;
        text_printf(text, "complete -c wavesim -n __fish_use_subcommand -f -a %s -d '%s'\n", name,
                    describe(arena, (*commands)->summary));
        FOR_OPTIONS(spec, *commands) {
            bool is_long = spec->name[1] == '-';
            text_printf(text, "complete -c wavesim -n '__fish_seen_subcommand_from %s' %s %s", name,
                        is_long         ? "-l"
                        : spec->name[2] ? "-o"
                                        : "-s",
                        spec->name + 1 + is_long);
            if (choices(arena, spec)) text_printf(text, " -x -a '%s'", choices(arena, spec));
            else if (spec->value) text_add(text, takes_path(spec) ? " -r" : " -x");
            text_printf(text, " -d '%s'\n", describe(arena, spec->help));
        }
    }
}

bool completion_write(Text *text, const Command *const *commands, const char *shell, Diag *diag) {
    if (string_equal(shell, "bash")) write_bash(text, commands);
    else if (string_equal(shell, "zsh")) write_zsh(text, commands);
    else if (string_equal(shell, "fish")) write_fish(text, commands);
    else return diag_error(diag, (Span){0}, "--completion takes bash, zsh or fish");
    return true;
}
