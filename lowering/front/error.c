/* How the front end stops at the first error. */
#include "lowering/front/token.h"

void front_stop(Front *front) {
    longjmp(front->on_error, 1);
}

void front_error(Front *front, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(front->diag, span, format, arguments);
    va_end(arguments);
    front_stop(front);
}

void front_error_with_help(Front *front, Span span, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(front->diag, span, format, arguments);
    va_end(arguments);
    if (help) diag_help(front->diag, "%s", help);
    front_stop(front);
}

void front_refuse(Front *front, Span span, const char *what) {
    front_error_with_help(front, span,
                          "add --compiler clang to run this kernel as clang compiles it",
                          "wavesim's own front end does not support %s", what);
}
