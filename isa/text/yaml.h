/* libyaml, with limits. */
#pragma once

#include <stdbool.h>
#include <yaml.h>

/* libyaml's time grows with the square of the nesting, and aliases multiply what is read. Call this
 * before loading. It returns NULL, or why the text is refused; syntax errors are left to the load.
 */
const char *yaml_check_limits(const char *text, size_t length, yaml_mark_t *place);
