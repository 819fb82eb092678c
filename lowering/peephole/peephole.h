/* The passes that work on real instructions with physical registers. docs/peepholes.md shows each.
 */
#pragma once

#include "lowering/pass.h"

extern const Pass fuse_saveexec_pass, tidy_branches_pass;

/* In the order that they run. */
#define PEEPHOLE_PASSES &fuse_saveexec_pass, &tidy_branches_pass
