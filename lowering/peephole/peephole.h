/* The passes on real instructions with physical registers. docs/peepholes.md shows each. */
#pragma once

#include "lowering/pass.h"

extern const Pass negated_condition_pass, fuse_saveexec_pass, fuse_else_pass, vcc_branch_pass,
    combine_masks_pass, fuse_cmpx_pass, remove_skips_pass, tidy_branches_pass;

/* In the order that they run. combine-masks would take away the ANDs that the passes above it look
 * for, and remove-skips needs tidy branches as much as it makes more to tidy. */
#define PEEPHOLE_PASSES                                                                \
    &negated_condition_pass, &fuse_saveexec_pass, &fuse_else_pass, &vcc_branch_pass,   \
        &combine_masks_pass, &fuse_cmpx_pass, &tidy_branches_pass, &remove_skips_pass, \
        &tidy_branches_pass
