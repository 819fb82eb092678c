/* Ending early: Ctrl-C, or running out of memory. Either leaves no file or process behind. */
#pragma once

#include <stdbool.h>

/* A signal then ends wavesim with a line on standard error, and a lack of memory with status 2. */
void interrupt_install(void);
/* Names the input for those lines. The string must last. */
void interrupt_name_input(const char *path);

/* Between these, Ctrl-C only asks, so that there is time to clear up. Any thread may call them. */
void interrupt_defer(void);
void interrupt_allow(void);
bool interrupt_is_asked(void);
