/* What the parts of the reference interpreter share. A walker runs one wave. */
#pragma once

#include "base/bits.h"
#include "lowering/reference/arithmetic.h"
#include "lowering/reference/reference.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdnoreturn.h>

typedef struct Lanes Lanes;
struct Lanes {
    uint64_t value[MAX_WAVE_SIZE];
    uint64_t defined; /* the lanes that have a value */
    Lanes *next_free;
};

/* A buffer or a variable in memory. A private one has a copy for each lane. */
typedef struct {
    const char *name;
    uint8_t *bytes;
    uint8_t *defined; /* a flag for each byte; NULL if all are */
    uint64_t size, capacity;
    const Variable *variable;
} Object;

typedef VEC(Object) Objects;

/* One call. A variable in memory has its address in its slot. */
typedef struct {
    const Function *function;
    size_t first_slot;
    Lanes *result;
    uint64_t returned, broke, continued; /* the lanes that wait */
    uint32_t iteration;
    Span call; /* the program's last call, which is blamed for what library.cl does */
} Frame;

typedef struct {
    Reference *reference;
    Arena arena;
    unsigned index; /* in the work-group */
    uint64_t launched, active;
    uint64_t live; /* those that are not helpers */
    uint64_t steps;
    Frame *frame;
    VEC(Lanes *) slots;
    Lanes *free_lanes;
    const Lanes *old_value;
    Objects privates;
    size_t privates_in_use;
    StatementEvents events;
    jmp_buf on_stop;
    pthread_t thread;
    bool has_ended;
} Walker;

struct Reference {
    const Unit *unit;
    const Function *kernel;
    const Launch *launch;
    ReferenceOptions options;
    Arena *arena;
    Objects globals, locals;
    uint64_t *arguments;
    GroupShape shape;
    uint64_t group_number;
    Walker *walkers;
    unsigned walker_count;
    ReferenceOutcome outcome;
    Diag *diag;
    /* Where a barrier makes waves take turns, each has a thread, and only one of them runs. */
    bool has_threads;
    unsigned turn;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
};

/* reference.c */
noreturn void walker_stop(Walker *w, ReferenceOutcome outcome, Span span, uint64_t lane,
                          const char *format, ...) PRINTF_LIKE(5);
void walker_wait_at_barrier(Walker *w);

/* walk.c */
Lanes *lanes_take(Walker *w);
void lanes_give_back(Walker *w, Lanes *lanes);
/* Takes over `arguments`, one for each parameter. */
Lanes *walk_call(Walker *w, const Function *function, Lanes **arguments);

/* objects.c */
uint64_t object_add(Arena *arena, Objects *objects, AddressSpace space, Object object);
/* Gives a variable that is in memory its place for this call, and returns the address. */
uint64_t object_for_variable(Walker *w, const Variable *variable);
/* Makes the active lanes' copies undefined, or fills them as an initializer does. */
void object_reset(Walker *w, uint64_t address, const Type *type, bool fills);
uint64_t object_load(Walker *w, const Type *type, uint64_t address, uint64_t lane, Span span);
void object_store(Walker *w, const Type *type, uint64_t address, uint64_t lane, uint64_t value,
                  Span span);

/* wave_builtins.c: the built-ins that need more than one lane's operands. */
void walk_wave_builtin(Walker *w, const Expr *expr, Lanes *const *operands, Lanes *result);
