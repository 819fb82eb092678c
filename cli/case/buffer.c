#include "cli/case/case.h"

#include <inttypes.h>

bool buffer_allocate(Arena *arena, const Launch *launch, Argument *argument, uint64_t count,
                     Diag *diag) {
    uint64_t others = 0, size = element_size(argument->element);
    VEC_FOR(other, &launch->arguments)
        if (other != argument && other->kind == PARAMETER_BUFFER) others += other->size;
    if (count > (MAX_BUFFER_BYTES - others) / size)
        return diag_error(diag, argument->span,
                          "with these %" PRIu64
                          " elements, the buffers are over the limit of 1 GiB in all",
                          count);
    argument->size = count * size;
    argument->bytes = arena_try_alloc(arena, argument->size, sizeof(uint64_t));
    return argument->bytes ||
           diag_error(diag, argument->span, "there is no memory for a buffer of %zu bytes",
                      argument->size);
}

uint64_t buffer_get(const Argument *argument, size_t index) {
    size_t size = element_size(argument->element);
    return load_bytes(argument->bytes + index * size, size);
}

void buffer_set(const Argument *argument, size_t index, uint64_t bits) {
    size_t size = element_size(argument->element);
    store_bytes(argument->bytes + index * size, size, bits);
}

void buffer_repeat(const Argument *argument, size_t count) {
    for (size_t done = count * element_size(argument->element); done && done < argument->size;
         done *= 2)
        memcpy(argument->bytes + done, argument->bytes, MIN(done, argument->size - done));
}

void buffer_count_up(const Argument *argument, uint64_t first_bits) {
    Element element = argument->element;
    size_t size = element_size(element), count = buffer_count(argument);
    double first = element_to_double(element, first_bits);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = first_bits + i;
        if (element_is_float(element)) element_from_double(element, first + (double)i, &bits);
        if (size == 4)
            store_bytes(argument->bytes + 4 * i, 4, bits); /* a constant size is a plain store */
        else buffer_set(argument, i, bits);
    }
}
