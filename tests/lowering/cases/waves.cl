/* One wave of at most 32 work-items, so that both wave sizes agree. PoCL and Oclgrind have none of
 * these built-ins; the expected values are from clang 19's code. */
#include "check.inc"

#define SCANS(put, x, operation)                                                                  \
    put(sub_group_reduce_##operation(x)); put(sub_group_scan_inclusive_##operation(x));           \
    put(sub_group_scan_exclusive_##operation(x))
#define MOVES(put, x)                                                                             \
    put(sub_group_broadcast_first(x)); put(sub_group_broadcast(x, 17));                           \
    put(sub_group_shuffle(x, ID % 5 * 3 + 1))
#define NARROW(put, x) MOVES(put, x); SCANS(put, x, add); SCANS(put, x, min); SCANS(put, x, max)
#define WIDE(x)                                                                                   \
    MOVES(PUT, x); SCANS(PUT, x, add); PUT(sub_group_reduce_min(x)); PUT(sub_group_reduce_max(x))

TEST(across_lanes) {
    if (ID % 3 == 0) return;
    ulong x = bits(0);
    NARROW(PUT, (int)x); NARROW(PUT, (uint)x); NARROW(PUT_FLOAT, (char)x + 0.5f); WIDE((long)x); WIDE(x);
}

TEST(votes) {
    PUT(get_sub_group_size()); PUT(get_num_sub_groups()); PUT(get_sub_group_id());
    PUT(get_sub_group_local_id()); PUT(get_local_linear_id()); PUT(get_global_linear_id());
    PUT(__builtin_amdgcn_workitem_id_x()); PUT(__builtin_amdgcn_workgroup_id_x());
    if (ID < 2 || ID == 9) return;
    PUT(sub_group_any(ID == 9)); PUT(sub_group_any(ID & 16)); PUT(sub_group_all(ID));
    PUT(sub_group_all(ID < 20)); PUT(sub_group_elect()); PUT(sub_group_ballot(ID % 3).x);
    PUT(sub_group_ballot(1).y); PUT(sub_group_ballot(ID * 0.1f).x); PUT(sub_group_ballot((long)ID << 30).x);
    PUT(__builtin_amdgcn_read_exec_lo());
    /* These take an int and give one. */
    PUT_FLOAT(__builtin_amdgcn_readfirstlane(ID * 1.25f)); PUT(__builtin_amdgcn_readfirstlane(0u - ID));
    PUT(__builtin_amdgcn_readlane(0x123456789 * ID, 5));
}

#define PART_WORDS(T, cells)                                                                      \
    if (ID < 8) cells[ID] = ID == 2 ? -1 : 5;                                                     \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                          \
    __atomic_fetch_add(cells, (T)(ID * 999), __ATOMIC_RELAXED); __sync_fetch_and_sub(cells + 1, (T)ID); \
    __sync_fetch_and_and(cells + 2, (T)~(ID << 2)); __sync_fetch_and_or(cells + 3, (T)(ID << 3)); \
    __sync_fetch_and_xor(cells + 4, (T)(ID * ID));                                                \
    __atomic_fetch_min(cells + 5, (T)(ID - 9), __ATOMIC_RELAXED);                                 \
    __atomic_fetch_max(cells + 6, (T)(ID - 9), __ATOMIC_RELAXED);                                 \
    PUT(ID == 3 ? __atomic_exchange_n(cells + 7, (T)-2, __ATOMIC_RELAXED) : 0);                   \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                          \
    PUT(cells[ID & 7])

kernel void part_words(global uint *out, global char *chars, global ushort *ushorts) {
    local uchar uchars[8];
    local short shorts[8];
    PART_WORDS(char, chars); PART_WORDS(ushort, ushorts); PART_WORDS(uchar, uchars); PART_WORDS(short, shorts);
}
