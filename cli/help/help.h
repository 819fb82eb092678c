/* The man page and shell completion, written from the tables of commands and options. */
#pragma once

#include "cli/command.h"

/* `commands` ends with NULL. */
void man_page_write(Text *text, const Command *const *commands);
bool completion_write(Text *text, const Command *const *commands, const char *shell, Diag *diag);
