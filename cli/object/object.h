/* Code objects: ELF files, linked or not, as compilers and ROCm's tools write them. */
#pragma once

#include "base/diag.h"

static inline bool object_is_elf(const void *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "\177ELF", 4) == 0;
}

/* Writes the object as assembly, with its descriptors, metadata and constant data. `objdump` names
 * the llvm-objdump to run, or is NULL for the newest on the PATH. NULL on failure. */
const Source *object_to_assembly(Arena *arena, const char *name, const void *bytes, size_t size,
                                 const char *objdump, Diag *diag);
