#include "sim/timing/chip/memory.h"

#include "base/bits.h"

enum { MAX_LDS_BANKS = 64, MAX_ACCESS_LINES = 4 * MAX_WAVE_SIZE };

/* Scratch is timed as global memory from here up, with a dword of each lane side by side. */
#define TIMED_SCRATCH_BASE (UINT64_C(1) << 52)

Cache cache_new(Arena *arena, const Machine *machine, int32_t kib, int32_t latency) {
    uint32_t sets = (uint32_t)((int64_t)kib * 1024 / machine->line_bytes / CACHE_WAYS);
    return (Cache){NEW_ARRAY(arena, CacheLine, (size_t)sets * CACHE_WAYS), sets, latency};
}

static void cache_clear(const Cache *cache) {
    memset(cache->lines, 0, sizeof(CacheLine) * cache->set_count * CACHE_WAYS);
}

/* Neighbouring lines get neighbouring tags, and each buffer starts at a different set. */
static uint32_t line_tag(uint64_t line) {
    return ((uint32_t)line + (uint32_t)(line >> 24) * 0x9e3779b1U) | UINT32_C(1) << 31;
}

static uint32_t set_of(const Cache *cache, uint32_t tag) {
    uint32_t mask = cache->set_count - 1;
    return cache->set_count & mask ? tag % cache->set_count : tag & mask;
}

/* Brings the line to the front of its set, in place of the oldest if it was not there. */
static CacheLine *cache_touch(const Cache *cache, uint32_t tag, bool *hit) {
    CacheLine *set = cache->lines + (size_t)set_of(cache, tag) * CACHE_WAYS;
    CacheLine moving = set[0];
    for (unsigned way = 1; way < CACHE_WAYS && moving.tag != tag; way++) {
        CacheLine older = set[way];
        set[way] = moving;
        moving = older;
    }
    *hit = moving.tag == tag;
    set[0] = (CacheLine){tag, moving.arrival};
    return set;
}

typedef struct {
    const Cache *first; /* the scalar or the vector cache */
    Level from;
    bool is_store;
} Route;

/* Looks in each level in turn, fills those that miss, and returns when the data can be used. */
static Cycle fetch_line(const Machine *machine, MemoryPath *path, Route route, uint32_t tag,
                        Cycle now, bool *first_hit) {
    CacheLine *filled[LEVEL_COUNT];
    unsigned fill_count = 0;
    Cycle arrival = 0;
    bool hit = false;
    for (Level level = route.from; level < LEVEL_COUNT && !hit; level++) {
        const Cache *cache = level == LEVEL_L0 ? route.first : &path->vector[level];
        if (!cache->set_count) continue;
        CacheLine *line = cache_touch(cache, tag, &hit);
        if (!hit) {
            filled[fill_count++] = line;
            continue;
        }
        /* The line may still be on its way, for another wave or for a unit that has run ahead. */
        int32_t pending = (int32_t)(line->arrival - (uint32_t)now);
        arrival = now + MAX(cache->latency, MIN(pending, machine->memory_latency));
        *first_hit = level == LEVEL_L0;
    }
    if (!hit) {
        path->memory_free = MAX(path->memory_free, (double)now);
        arrival = (Cycle)path->memory_free +
                  (route.is_store ? machine->l2_latency : machine->memory_latency);
        path->memory_free += path->memory_cycles_per_line;
    }
    for (unsigned i = 0; i < fill_count; i++) filled[i]->arrival = (uint32_t)arrival;
    return arrival;
}

typedef struct {
    uint64_t items[MAX_ACCESS_LINES];
    unsigned count;
    uint64_t seen; /* a bit for each line number modulo 64, to spare most searches */
} Lines;

static void add_line(Lines *lines, uint64_t line) {
    if (lines->seen >> line % 64 & 1)
        for (unsigned i = lines->count; i--;)
            if (lines->items[i] == line) return;
    lines->seen |= UINT64_C(1) << line % 64;
    if (lines->count < MAX_ACCESS_LINES) lines->items[lines->count++] = line;
}

/* The usual access, in a loop that the host vectorises: 32 lanes in lane 0's line and the next. */
static bool coalesce_neighbours(const MemoryAccess *access, unsigned shift, Lines *lines) {
    if (access->lanes != UINT32_MAX || access->lds_lanes || access->scratch_lanes) return false;
    uint64_t line = access->addresses[0] >> shift, base = line << shift, offsets = 0;
    uint64_t last_byte = access->bytes - 1;
    for (unsigned lane = 0; lane < 32; lane++)
        offsets |= (access->addresses[lane] - base) | (access->addresses[lane] - base + last_byte);
    if (offsets >> shift > 1) return false;
    lines->items[0] = line, lines->items[1] = line + 1;
    lines->count = 1 + (unsigned)(offsets >> shift);
    return true;
}

static void coalesce(const Machine *machine, const MemoryAccess *access, unsigned wave_size,
                     uint32_t scratch_id, Lines *lines) {
    unsigned shift = (unsigned)__builtin_ctz((unsigned)machine->line_bytes);
    if (coalesce_neighbours(access, shift, lines)) return;
    uint64_t held = 0, room = 0; /* addresses whose bytes all lie in the last line added */
    lines->count = 0, lines->seen = 0;
    FOR_LANES(lane, access->lanes & ~access->lds_lanes & ~access->scratch_lanes) {
        uint64_t address = access->addresses[lane];
        if (address - held < room) continue;
        uint64_t last = (address + access->bytes - 1) >> shift;
        for (uint64_t line = address >> shift; line <= last; line++) add_line(lines, line);
        held = last << shift;
        room = (uint64_t)MAX(machine->line_bytes - (int32_t)access->bytes + 1, 0);
    }
    FOR_LANES(lane, access->lanes & access->scratch_lanes)
        for (uint64_t byte = 0; byte < access->bytes; byte += 4) {
            uint64_t row = (access->addresses[lane] + byte) / 4;
            uint64_t address =
                TIMED_SCRATCH_BASE + ((uint64_t)scratch_id << 32) + 4 * (row * wave_size + lane);
            add_line(lines, address >> shift);
        }
}

static Cycle access_caches(const Machine *machine, MemoryPath *path, const StepRecord *record,
                           const Lines *lines, Cycle now, RunTiming *totals) {
    const Instruction *instruction = record->instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    bool is_scalar = info->timing == TIMING_SMEM;
    /* Stores and atomics are done in L2. glc and dlc make a load pass the caches before it. */
    Route route = {.first = is_scalar ? &path->scalar : &path->vector[LEVEL_L0],
                   .from = info->access != ACCESS_LOAD   ? LEVEL_L2
                           : !instruction->modifiers.glc ? LEVEL_L0
                           : instruction->modifiers.dlc  ? LEVEL_L2
                                                         : LEVEL_L1,
                   .is_store = info->access == ACCESS_STORE};
    Cycle start = is_scalar ? now : MAX(now, path->l0_free), end = start + route.first->latency;
    for (unsigned i = 0; i < lines->count; i++) {
        bool hit = false;
        Cycle arrival =
            fetch_line(machine, path, route, line_tag(lines->items[i]), start + i, &hit);
        end = MAX(end, arrival);
        totals->vector_hits += hit && !is_scalar;
    }
    if (!is_scalar) {
        /* An atomic's lanes go one at a time. */
        Cycle cycles = info->access == ACCESS_ATOMIC ? count_bits(record->access.lanes) : 0;
        path->l0_free = start + MAX(cycles, lines->count);
        end += MAX(cycles - lines->count, 0);
        totals->vector_lines += route.from == LEVEL_L0 ? lines->count : 0;
    }
    return end - machine->issue_period;
}

static unsigned lanes_per_lds_pass(const Machine *machine, unsigned bytes) {
    unsigned dwords = bytes > 8 ? 4 : (bytes + 3) / 4;
    return (unsigned)machine->lds_banks / MAX(dwords, 1);
}

/* A bank gives one dword a cycle, to all the lanes that want it. Atomics do not share. */
static unsigned busiest_bank(const Machine *machine, const MemoryAccess *access, uint64_t lanes,
                             unsigned part, bool shares) {
    uint32_t wanted[MAX_LDS_BANKS][MAX_WAVE_SIZE];
    uint8_t counts[MAX_LDS_BANKS] = {0};
    unsigned most = 0;
    FOR_LANES(lane, lanes)
        for (uint32_t byte = 0; byte < access->bytes; byte += 4) {
            uint32_t dword = ((uint32_t)access_address(access, lane, part) + byte) / 4;
            uint32_t bank = dword & ((uint32_t)machine->lds_banks - 1);
            unsigned i = shares ? 0 : counts[bank];
            while (i < counts[bank] && wanted[bank][i] != dword) i++;
            if (i < counts[bank]) continue;
            wanted[bank][counts[bank]++] = dword;
            most = MAX(most, counts[bank]);
        }
    return most;
}

static Cycle occupy_lds(const Machine *machine, Cycle *lds_free, const OpcodeInfo *info,
                        unsigned cycles, Cycle now) {
    bool writes = info->access == ACCESS_STORE || info->access == ACCESS_ATOMIC;
    *lds_free = MAX(*lds_free, now) + MAX(cycles, 1);
    return *lds_free - 1 + (writes ? machine->lds_store_latency : machine->lds_load_latency);
}

static Cycle access_lds(const Machine *machine, MemoryPath *path, const StepRecord *record,
                        unsigned wave_size, Cycle now, RunTiming *totals) {
    const MemoryAccess *access = &record->access;
    const OpcodeInfo *info = instruction_info(record->instruction);
    unsigned width = lanes_per_lds_pass(machine, access->bytes), cycles = 0;
    for (unsigned first = 0; first < wave_size; first += width) {
        uint64_t lanes = access->lanes & access->lds_lanes & low_bits(width) << first;
        for (unsigned part = 0; lanes && part < access->parts; part++) {
            unsigned most =
                busiest_bank(machine, access, lanes, part, info->access != ACCESS_ATOMIC);
            cycles += most;
            totals->lds_conflict_cycles += most - 1;
        }
    }
    return occupy_lds(machine, &path->lds_free, info, cycles, now);
}

static void invalidate(const MemoryPath *path, const OpcodeInfo *info) {
    cache_clear(info->format == FORMAT_SMEM              ? &path->scalar
                : info == opcode_info(OP_buffer_gl1_inv) ? &path->vector[LEVEL_L1]
                                                         : &path->vector[LEVEL_L0]);
}

Cycle memory_access(const Machine *machine, MemoryPath *path, const StepRecord *record,
                    unsigned wave_size, uint32_t scratch_id, Cycle now, RunTiming *totals) {
    const MemoryAccess *access = &record->access;
    const OpcodeInfo *info = instruction_info(record->instruction);
    if (info->timing == TIMING_CACHE) {
        invalidate(path, info);
        return now;
    }
    /* Such as ds_bpermute, which crosses LDS without touching it. */
    if (!info->access || access->space == SPACE_NONE)
        return memory_best_case(machine, &path->lds_free, record->instruction, wave_size, now);
    Cycle end = now;
    if (access->lanes & access->lds_lanes)
        end = access_lds(machine, path, record, wave_size, now, totals);
    if (!(access->lanes & ~access->lds_lanes)) return end;
    Lines lines;
    coalesce(machine, access, wave_size, scratch_id, &lines);
    Cycle cached_end = access_caches(machine, path, record, &lines, now, totals);
    return MAX(end, cached_end);
}

Cycle memory_best_case(const Machine *machine, Cycle *lds_free, const Instruction *instruction,
                       unsigned wave_size, Cycle now) {
    const OpcodeInfo *info = instruction_info(instruction);
    if (info->timing != TIMING_LDS)
        return now - machine->issue_period +
               (info->timing == TIMING_SMEM ? machine->scalar_latency : machine->l0_latency);
    unsigned passes = wave_size / lanes_per_lds_pass(machine, info->bytes);
    return occupy_lds(machine, lds_free, info, info->flags & TWO_ADDRESSES ? 2 * passes : passes,
                      now);
}
