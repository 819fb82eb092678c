/* Fewer work-items, shorter buffers and simpler values. */
#include "base/bits.h"
#include "difftest/reduce/reducer.h"

/* A pass tries about this many changes of one size, so a huge launch takes no longer. */
enum { MOST_PIECES = 128 };

typedef bool (*Change)(Launch *launch, size_t argument, size_t first, size_t count);

static bool try_change(Reducer *r, Change change, size_t argument, size_t first, size_t count) {
    Arena scratch = {0};
    Launch launch;
    bool is_better =
        !r->is_over && launch_copy(&scratch, &r->best.launch, &launch, &(Diag){.arena = &scratch});
    /* A value is not copied with the buffers. */
    for (size_t i = 0; is_better && i < launch.arguments.count; i++) {
        Argument *each = &launch.arguments.items[i];
        if (each->kind == PARAMETER_VALUE)
            each->bytes = arena_copy(r->arena, each->bytes, each->size);
    }
    is_better =
        is_better && change(&launch, argument, first, count) && reducer_try_launch(r, &launch);
    arena_free(&scratch);
    return is_better;
}

/* The work-items that follow take the inputs of those that go, so they go on as they did. */
static bool drop_items(Launch *launch, size_t axis, size_t first, size_t count) {
    uint32_t *grid = &launch->grid[axis], *group = &launch->group[axis];
    if (first + count > *grid || count == *grid) return false;
    VEC_FOR(argument, &launch->arguments) {
        size_t size = element_size(argument->element), end = (first + count) * size;
        if (!axis && argument->kind == PARAMETER_BUFFER && argument->size >= *grid * size)
            memmove(argument->bytes + first * size, argument->bytes + end, *grid * size - end);
    }
    bool was_whole = *grid % *group == 0;
    *grid -= (uint32_t)count;
    *group = MIN(*group, *grid);
    while (launch->dimensions > 1 && launch->grid[launch->dimensions - 1] == 1)
        launch->dimensions--;
    return !was_whole || *grid % *group == 0;
}

static size_t length_of(const Launch *launch, size_t argument) {
    const Argument *each = &launch->arguments.items[argument];
    return each->kind == PARAMETER_LOCAL ? 0 : each->size / element_size(each->element);
}

static bool shorten(Launch *launch, size_t argument, size_t first, size_t count) {
    (void)first;
    Argument *buffer = &launch->arguments.items[argument];
    if (buffer->kind != PARAMETER_BUFFER || count >= length_of(launch, argument)) return false;
    buffer->size -= count * element_size(buffer->element);
    /* An access of a few bytes may be made as one of a whole word. */
    return buffer->size % 4 == 0;
}

static bool clear(Launch *launch, size_t argument, size_t first, size_t count) {
    const Argument *each = &launch->arguments.items[argument];
    size_t size = element_size(each->element);
    bool changes = false;
    for (size_t i = first * size; i < MIN((first + count) * size, each->size); i++) {
        changes |= each->bytes[i] != 0;
        each->bytes[i] = 0;
    }
    return changes;
}

/* Keeps an integer's `count` lowest bits. */
static bool narrow(Launch *launch, size_t argument, size_t index, size_t count) {
    const Argument *each = &launch->arguments.items[argument];
    size_t size = element_size(each->element);
    uint64_t bits = load_bytes(each->bytes + index * size, size);
    store_bytes(each->bytes + index * size, size, bits & low_bits((unsigned)count));
    return !element_is_float(each->element) && bits >> count;
}

static size_t half_of(size_t count) {
    return count > 1 ? (count + 1) / 2 : 0;
}

static void reduce_argument(Reducer *r, size_t argument) {
    const Launch *launch = &r->best.launch;
    for (size_t count = (size_t)1 << 30; count; count /= 2)
        if (count < length_of(launch, argument)) try_change(r, shorten, argument, 0, count);
    size_t length = length_of(launch, argument);
    for (size_t count = length; count && length / count <= MOST_PIECES; count = half_of(count))
        for (size_t first = 0; first < length; first += count)
            try_change(r, clear, argument, first, count);
    for (size_t i = 0; length <= MOST_PIECES && i < length; i++)
        for (size_t bits = 1; bits <= 16 && !try_change(r, narrow, argument, i, bits);) bits *= 2;
}

void reduce_launch(Reducer *r) {
    const Launch *launch = &r->best.launch;
    /* A compiler crashes whatever the launch is. */
    if (!r->verdict.program) return;
    for (size_t axis = 3; axis--;)
        for (size_t count = (size_t)1 << 31; count; count /= 2)
            for (size_t piece = MIN(launch->grid[axis] / count, MOST_PIECES); piece--;)
                try_change(r, drop_items, axis, piece * count, count);
    for (size_t i = 0; i < launch->arguments.count; i++) reduce_argument(r, i);
}
