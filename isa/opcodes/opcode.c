#include "isa/opcodes/opcode.h"

#include <stdlib.h>

// clang-format off
enum {
    SCC_KEEP = 0, SCC_READS = READS_SCC, SCC_SETS = WRITES_SCC, SCC_NONZERO = WRITES_SCC,
    SCC_UPDATES = READS_SCC | WRITES_SCC,
};

#define ROW(id, other_names, encoding, on) \
    .name = #id, .renames = (other_names), .format = (encoding), .targets = (on)
#define EXEC_UNLESS_SCALAR(encoding, given) \
    ((given) | ((encoding) >= FORMAT_VOP1 && !((given) & (IGNORES_EXEC | IS_HINT)) ? READS_EXEC : 0))
#define MEMORY_TIMING(encoding) \
    ((encoding) == FORMAT_SMEM ? TIMING_SMEM : (encoding) == FORMAT_DS ? TIMING_LDS : TIMING_VMEM)

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define SALU(id, names, encoding, on, scc, d, a, b, result) \
    {ROW(id, names, FORMAT_##encoding, on), .is_expression = true, .meaning = #result, .flags = SCC_##scc, \
     .timing = TIMING_SALU, .dst = {TYPE_##d}, .src = {TYPE_##a, TYPE_##b}},
#define SAVEEXEC(id, names, on, type, dst_gets, result) \
    {ROW(id, names, FORMAT_SOP1, on), .meaning = "b = exec; exec = " #result "; d = " #dst_gets, \
     .flags = READS_EXEC | WRITES_EXEC | WRITES_SCC, .timing = TIMING_SALU, \
     .dst = {TYPE_##type}, .src = {TYPE_##type}},
#define VALU(id, names, encoding, on, rate, given, d, a, b, c, result) \
    {ROW(id, names, FORMAT_##encoding, on), .is_expression = true, .meaning = #result, .flags = READS_EXEC | (given), \
     .timing = TIMING_##rate, .dst = {TYPE_##d}, .src = {TYPE_##a, TYPE_##b, TYPE_##c}},
#define VALU_CARRY(id, names, encoding, on, rate, given, d, a, b, c, result, carry) \
    {ROW(id, names, FORMAT_##encoding, on), .is_expression = true, .meaning = #result "; carry = " #carry, \
     .flags = READS_EXEC | (given), .timing = TIMING_##rate, .dst = {TYPE_##d, TYPE_MASK}, \
     .src = {TYPE_##a, TYPE_##b, TYPE_##c}},
#define MEMORY(id, names, encoding, on, kind, size, given, operation) \
    {ROW(id, names, FORMAT_##encoding, on), .meaning = "", \
     .flags = EXEC_UNLESS_SCALAR(FORMAT_##encoding, given) | \
              (ACCESS_##kind == ACCESS_LOAD ? 0 : HAS_EFFECT), \
     .timing = MEMORY_TIMING(FORMAT_##encoding), .access = ACCESS_##kind, \
     .atomic = ATOMIC_##operation, .bytes = (size)},
#define SPECIAL(id, names, encoding, on, rate, given, d, a, b, c, description) \
    {ROW(id, names, FORMAT_##encoding, on), .meaning = (description), \
     .flags = EXEC_UNLESS_SCALAR(FORMAT_##encoding, given), .timing = TIMING_##rate, \
     .dst = {TYPE_##d}, .src = {TYPE_##a, TYPE_##b, TYPE_##c}},
#include "isa/opcodes/all.def"
};
// clang-format on

unsigned type_bits(OperandType type, unsigned wave_size) {
    switch (type) {
    case TYPE_NONE: return 0;
    case TYPE_U16:
    case TYPE_I16:
    case TYPE_F16: return 16;
    case TYPE_U64:
    case TYPE_I64:
    case TYPE_F64:
    case TYPE_OLD64: return 64;
    case TYPE_B128: return 128;
    case TYPE_MASK: return wave_size;
    default: return 32;
    }
}

typedef struct {
    unsigned generation; /* 0 for a spelling that every target takes */
    const char *name;
    size_t length;
} Rename;

static bool next_rename(const char **cursor, Rename *rename) {
    if (!**cursor) return false;
    char *name;
    rename->generation = (unsigned)strtoul(*cursor, &name, 10);
    rename->name = name + (*name == ':');
    rename->length = strcspn(rename->name, " ");
    *cursor = rename->name + rename->length + (rename->name[rename->length] == ' ');
    return true;
}

static Rename own_name(const OpcodeInfo *info, const Target *target) {
    Rename rename;
    for (const char *cursor = info->renames; next_rename(&cursor, &rename);)
        if (rename.generation == target->generation) return rename;
    return (Rename){.name = info->name, .length = strlen(info->name)};
}

void opcode_add_name(Text *text, Opcode opcode, const Target *target) {
    Rename own = own_name(opcode_info(opcode), target);
    text_append(text, own.name, own.length);
}

Map opcode_names(Arena *arena, const Target *target) {
    Map names = {0};
    for (uint32_t opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const OpcodeInfo *info = opcode_info(opcode);
        if (!target_in(target, info->targets) || info->format <= FORMAT_PSEUDO) continue;
        Rename rename = own_name(info, target);
        map_put_index(arena, &names, rename.name, rename.length, opcode);
        /* gfx11's assembler still takes gfx10's names, where no new opcode has claimed them. */
        size_t length = strlen(info->name);
        if (target->generation > 10 && map_get_index(&names, info->name, length) < 0)
            map_put_index(arena, &names, info->name, length, opcode);
        for (const char *cursor = info->renames; next_rename(&cursor, &rename);)
            if (!rename.generation)
                map_put_index(arena, &names, rename.name, rename.length, opcode);
    }
    return names;
}

void opcode_offer_names(Arena *arena, Suggestion *suggestion, const Target *target) {
    for (const OpcodeInfo *info = opcode_table; info < opcode_table + OPCODE_COUNT; info++) {
        if (!target_in(target, info->targets) || info->format <= FORMAT_PSEUDO) continue;
        Rename own = own_name(info, target);
        suggestion_offer(suggestion, arena_strndup(arena, own.name, own.length));
    }
}
