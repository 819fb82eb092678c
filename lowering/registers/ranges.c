#include "lowering/registers/allocator.h"

/* The first range that ends after a position. */
static size_t first_after(const Ranges *ranges, uint32_t position) {
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->items[middle].end <= position) low = middle + 1;
        else high = middle;
    }
    return low;
}

bool ranges_conflict(const Ranges *a, const Ranges *b) {
    if (a->count > b->count) return ranges_conflict(b, a);
    VEC_FOR(range, a)
        for (size_t i = first_after(b, range->start);
             i < b->count && b->items[i].start < range->end; i++)
            if (b->items[i].value != range->value) return true;
    return false;
}

void ranges_merge(Arena *arena, Ranges *into, const Ranges *from) {
    VEC_RESERVE(arena, into, into->count + from->count);
    VEC_FOR(range, from) {
        Range joined = *range;
        size_t first = first_after(into, range->start), end = first;
        for (; end < into->count && into->items[end].start < range->end; end++) {
            joined.start = MIN(joined.start, into->items[end].start);
            joined.end = MAX(joined.end, into->items[end].end);
        }
        memmove(&into->items[first + 1], &into->items[end], (into->count - end) * sizeof(Range));
        into->items[first] = joined;
        into->count += 1 - (end - first);
    }
}
