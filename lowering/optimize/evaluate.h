#pragma once

#include "lowering/ir/ir.h"

/* The value of a pure node whose operands are all constants. False if it is not worked out here. */
bool ir_evaluate(const Node *node, uint64_t *result);
