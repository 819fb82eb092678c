/* A kernel as scalar C, one work-item after another. The program's argument is the grid. */
#include "host.h"

#include <tgmath.h>

static uint work_item;

#define kernel static
#define global
#define constant const
#define get_global_id(axis) work_item
#define atomic_add(place, value) (*(place) += (value))
#include SOURCE

/* As on a device, the compiler may assume nothing about the arguments. */
#define HIDE_BUFFER(name, type, ...) type *name##_given = *(type *volatile *)&(type *){name};
#define HIDE_VALUE(name, type, value) type name##_given = *(volatile type *)&(volatile type){value};
#define PASS(name, ...) , name##_given
#define CALL(...) CALL_WITH(__VA_ARGS__)
#define CALL_WITH(nothing, ...) KERNEL(__VA_ARGS__)

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    uint grid = (uint)strtoul(argv[1], NULL, 10);
    fill_buffers();
    ARGUMENTS(HIDE_BUFFER, HIDE_VALUE)
    double start = cpu_seconds();
    for (uint item = 0; item < grid; item++) {
        work_item = item;
        CALL(ARGUMENTS(PASS, PASS));
    }
    report(cpu_seconds() - start);
    return 0;
}
