#include "viz/sdl/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

SdlLibrary sdl;
static char problem[256];

static void *must(void *result) {
    if (!result && !*problem) snprintf(problem, sizeof problem, "%s", dlerror());
    return result;
}

/* SDL2_ttf brings SDL2 with it. */
static void load(void) {
    void *library = must(dlopen(SDL_TTF_LIBRARY, RTLD_LAZY));
    if (!library) return;
#define FIND(name) sdl.name = (__typeof__(name) *)must(dlsym(library, #name));
    SDL_FUNCTIONS(FIND)
}

bool sdl_load(Diag *diag) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!*problem) return true;
    diag_error(diag, (Span){0}, "cannot load SDL2: %s", problem);
    return diag_help(diag, "install SDL2 and SDL2_ttf; --export FILE.svg needs neither");
}
