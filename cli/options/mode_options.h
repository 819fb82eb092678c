/* --target and --wave. */
#pragma once

#include "cli/options/options.h"
#include "isa/target.h"

/* Overrides what `mode` holds. What no option gives stays as it is, or open. */
bool mode_from_options(const Options *options, Mode *mode, Diag *diag);
