/* The options that show and switch off passes. */
#pragma once

#include "cli/options/options.h"
#include "lowering/lower.h"

/* --dump-after, --disable, --remarks and --list-passes. */
extern const OptionSpec pass_options[];

/* Fills in `optimizes`, `disabled`, `dump_after`, `dumps` and `remarks`. Names may be joined by
 * commas. */
void pass_options_read(Arena *arena, const Options *options, LowerOptions *lower);
/* Prints the dumps and then the remarks on standard error, so that they stay out of the assembly.
 */
void pass_options_report(const LowerOptions *lower);
/* What --list-passes prints. `passes` ends with NULL. */
void pass_options_list(Text *text, const Pass *const *passes);
