#include "isa/text/names.h"

const NamedRegister named_registers[] = {
    {"vcc", REG_VCC, 2, GFX_ALL},
    {"vcc_lo", REG_VCC, 1, GFX_ALL},
    {"vcc_hi", REG_VCC + 1, 1, GFX_ALL},
    {"exec", REG_EXEC, 2, GFX_ALL},
    {"exec_lo", REG_EXEC, 1, GFX_ALL},
    {"exec_hi", REG_EXEC + 1, 1, GFX_ALL},
    {"flat_scratch", REG_FLAT_SCRATCH, 2, GFX9},
    {"flat_scratch_lo", REG_FLAT_SCRATCH, 1, GFX9},
    {"flat_scratch_hi", REG_FLAT_SCRATCH + 1, 1, GFX9},
    {"m0", REG_M0, 1, GFX_ALL},
    {"null", REG_NULL, 1, GFX10_UP},
    {"scc", REG_SCC, 1, GFX_ALL},
    {"src_scc", REG_SCC, 1, GFX_ALL},
    {0},
};

const NamedValue named_hardware_registers[] = {
    {"HW_REG_MODE", HWREG_MODE},
    {"HW_REG_FLAT_SCR_LO", HWREG_FLAT_SCR_LO},
    {"HW_REG_FLAT_SCR_HI", HWREG_FLAT_SCR_HI},
    {0},
};

const NamedValue named_delays[] = {
    {"NO_DEP", 0},
    {"VALU_DEP_1", 1},
    {"VALU_DEP_2", 2},
    {"VALU_DEP_3", 3},
    {"VALU_DEP_4", 4},
    {"TRANS32_DEP_1", 5},
    {"TRANS32_DEP_2", 6},
    {"TRANS32_DEP_3", 7},
    {"FMA_ACCUM_CYCLE_1", 8},
    {"SALU_CYCLE_1", 9},
    {"SALU_CYCLE_2", 10},
    {"SALU_CYCLE_3", 11},
    {0},
};

const NamedValue named_messages[] = {{"MSG_INTERRUPT", 1}, {"MSG_DEALLOC_VGPRS", 3}, {0}};

const NamedValue named_skips[] = {
    {"SAME", 0}, {"NEXT", 1}, {"SKIP_1", 2}, {"SKIP_2", 3}, {"SKIP_3", 4}, {"SKIP_4", 5}, {0}};

const NamedValue named_relocations[] = {
    {"@rel32@lo", RELOCATION_REL32_LO}, {"@rel32@hi", RELOCATION_REL32_HI}, {0}};

enum {
    VALU_FORMATS = 1 << FORMAT_VOP1 | 1 << FORMAT_VOP2 | 1 << FORMAT_VOPC | 1 << FORMAT_VOP3,
    CACHED_FORMATS = 1 << FORMAT_SMEM | 1 << FORMAT_GLOBAL | 1 << FORMAT_SCRATCH |
                     1 << FORMAT_FLAT | 1 << FORMAT_BUFFER,
};

const NamedModifier named_modifiers[] = {
    {"row_mask", offsetof(Modifiers, row_mask), 15, VALU_FORMATS, true},
    {"bank_mask", offsetof(Modifiers, bank_mask), 15, VALU_FORMATS, true},
    {"bound_ctrl", offsetof(Modifiers, bound_ctrl), 1, VALU_FORMATS, true},
    {"glc", offsetof(Modifiers, glc), 0, CACHED_FORMATS, false},
    {"slc", offsetof(Modifiers, slc), 0, CACHED_FORMATS, false},
    {"dlc", offsetof(Modifiers, dlc), 0, CACHED_FORMATS, false},
    {0},
};

const NamedDppControl named_dpp_controls[] = {
    {"row_shl", DPP_ROW_SHL, 1, 15, GFX_ALL},
    {"row_shr", DPP_ROW_SHR, 1, 15, GFX_ALL},
    {"row_bcast", DPP_ROW_BCAST15 - 15, 15, 15, GFX9},
    {"row_bcast", DPP_ROW_BCAST31 - 31, 31, 31, GFX9},
    {0},
};

const char *name_of_value(const NamedValue *names, unsigned value) {
    while (names->name && names->value != value) names++;
    return names->name;
}
