#include "isa/target.h"

static const Target targets[TARGET_COUNT] = {
    {.id = TARGET_GFX900,
     .name = "gfx900",
     .generation = 9,
     .sgpr_count = 102,
     .constant_bus_limit = 1,
     .global_offset_bits = 13,
     .max_lgkm_count = 15,
     .cmpx_writes_mask = true},
    {.id = TARGET_GFX1030,
     .name = "gfx1030",
     .generation = 10,
     .sgpr_count = 106,
     .constant_bus_limit = 2,
     .global_offset_bits = 12,
     .max_lgkm_count = 63,
     .has_wave32 = true,
     .has_vop3_literal = true,
     .has_store_counter = true},
    {.id = TARGET_GFX1100,
     .name = "gfx1100",
     .generation = 11,
     .sgpr_count = 106,
     .constant_bus_limit = 2,
     .global_offset_bits = 13,
     .max_lgkm_count = 63,
     .has_wave32 = true,
     .has_vop3_literal = true,
     .has_store_counter = true,
     .packs_workitem_ids = true,
     .sets_up_flat_scratch = true},
};

const Target *target_get(TargetId id) {
    return &targets[id];
}

const Target *target_find(const char *name, Span span, Diag *diag) {
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (string_equal(targets[i].name, name)) return &targets[i];
    diag_error(diag, span, "the target '%s' is not supported", name);
    diag_help(diag, "the targets are gfx900, gfx1030 and gfx1100");
    return NULL;
}

bool mode_complete(Mode *mode, Span span, Diag *diag) {
    if (!mode->target) mode->target = target_get(TARGET_GFX1030);
    if (!mode->wave_size) mode->wave_size = mode->target->has_wave32 ? 32 : 64;
    if (mode->wave_size == 32 && !mode->target->has_wave32)
        return diag_error(diag, span, "%s has only 64-lane waves", mode->target->name);
    return true;
}
