#include "cli/options/mode_options.h"

bool mode_from_options(const Options *options, Mode *mode, Diag *diag) {
    const Option *target = option_find(options, "--target"), *wave = option_find(options, "--wave");
    if (target) {
        mode->target = target_find(target->value, target->span, diag);
        if (!mode->target) return false;
    }
    if (wave && !string_in_list(wave->value, "32 64"))
        return diag_error(diag, wave->span, "--wave takes 32 or 64, not '%s'", wave->value);
    /* A target without wave32 overrides a wave size that was asked for with less authority. */
    bool wave_is_overridden = target && !mode->target->has_wave32 &&
                              (!wave || (wave->span.source && !target->span.source));
    if (wave || wave_is_overridden)
        mode->wave_size = wave_is_overridden ? 0 : string_equal(wave->value, "32") ? 32 : 64;
    return true;
}
