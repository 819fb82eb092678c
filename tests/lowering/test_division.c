/* Division is a long sequence whose faults hide at rare operands, so it gets many, near powers of
 * two and near multiples of the divisor. The reference divides with the host's own operators. */
#include "base/bits.h"
#include "base/random.h"
#include "tests/support/lowered.h"
#include "tests/support/support.h"

enum { ITEMS = 2048, DIVISORS_PER_KERNEL = 48 };

static uint64_t awkward(Random *random, unsigned width) {
    uint64_t power = UINT64_C(1) << random_below(random, width), noise = random_next(random);
    uint64_t value = random_percent(random, 50) ? power + random_below(random, 5) - 2
                                                : noise & (power | (power - 1));
    return (random_percent(random, 30) ? -value : value) & low_bits(width);
}

/* Not 0, and not -1, which overflows under the least integer. */
static uint64_t awkward_divisor(Random *random, unsigned width) {
    uint64_t value = awkward(random, width);
    return value && value != low_bits(width) ? value : 7;
}

static void run(const char *body, Element element, const uint64_t *divisors, size_t divisor_count,
                unsigned mode) {
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    Random random = {mode};
    unsigned size = element_size(element);
    const char *text = arena_printf(
        &arena,
        "typedef %s T; kernel void k(global T *q, global T *r, global T *a, global T *b) {\n"
        "    int i = get_global_id(0); T n = a[i], d = b[i];\n%s}",
        element_name(element), body);
    const Unit *unit =
        unit_parse(&arena, source_from_string(&arena, "division.cl", text), NULL, &diag);
    assert_no_error(&diag);
    Launch launch = launch_of(ITEMS, 64);
    uint8_t *buffers[4];
    for (unsigned i = 0; i < 4; i++)
        buffers[i] = launch_add_buffer(&arena, &launch, element, ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        uint64_t divisor =
                     divisors ? divisors[i % divisor_count] : awkward_divisor(&random, 8 * size),
                 dividend = awkward(&random, 8 * size);
        if (element == ELEMENT_FLOAT)
            divisor = random_next(&random) & (i % 4 ? UINT32_MAX : 0x807fffff);
        if (element == ELEMENT_FLOAT && i % 3) dividend = random_next(&random);
        else if (i % 3) dividend = dividend / divisor * divisor - random_below(&random, 2);
        store_bytes(buffers[2] + i * size, size, dividend);
        store_bytes(buffers[3] + i * size, size, divisor);
    }
    must_agree(&arena, unit,
               must_lower(&arena, unit, (LowerOptions){.mode = test_mode(mode), .optimizes = true}),
               NULL, &launch, element_name(element));
    arena_free(&arena);
}

static void by_variables(void **state) {
    (void)state;
    for (Element element = ELEMENT_INT; element <= ELEMENT_ULONG; element++)
        for (unsigned mode = 0; mode < MODE_COUNT; mode++)
            run("q[i] = n / d; r[i] = n % d;", element, NULL, 0, mode);
}

static void by_constants(void **state) {
    (void)state;
    Random random = {2};
    for (unsigned round = 0; round < 20; round++) {
        Arena arena = {0};
        Text body = {.arena = &arena};
        Element element = ELEMENT_INT + round % 4;
        uint64_t divisors[DIVISORS_PER_KERNEL];
        for (unsigned i = 0; i < DIVISORS_PER_KERNEL; i++) {
            divisors[i] = round < 4 ? i + 1 : awkward_divisor(&random, 8 * element_size(element));
            unsigned long long divisor = divisors[i];
            text_printf(&body, "if (d == (T)%lluUL) q[i] = n / (T)%lluUL, r[i] = n %% (T)%lluUL;\n",
                        divisor, divisor, divisor);
        }
        run(text_string(&body), element, divisors, DIVISORS_PER_KERNEL, round);
        arena_free(&arena);
    }
}

static void of_floats_is_correctly_rounded(void **state) {
    (void)state;
    for (unsigned mode = 0; mode < 4 * MODE_COUNT; mode++)
        run("q[i] = n / d; r[i] = sqrt(d);", ELEMENT_FLOAT, NULL, 0, mode);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(by_variables),
                                       cmocka_unit_test(by_constants),
                                       cmocka_unit_test(of_floats_is_correctly_rounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
