/* Why an instruction is there. Roles are how a dark lane gets its reason. */
#pragma once

#include "base/source.h"

/*  name       as printed     what it does to the lanes */
// clang-format off
#define ROLES(ROLE) \
    ROLE(NONE,        "",            "") \
    ROLE(IF,          "if",          "only the lanes whose condition holds go on") \
    ROLE(ELSE,        "else",        "the lanes that waited take their turn") \
    ROLE(END_IF,      "end-if",      "the lanes of both arms rejoin") \
    ROLE(LOOP,        "loop",        "no lane has left yet, or the rest go round again") \
    ROLE(LOOP_TEST,   "loop-test",   "the lanes whose test failed leave the loop") \
    ROLE(BREAK,       "break",       "the lanes that break wait after the loop or switch") \
    ROLE(CONTINUE,    "continue",    "the lanes that continue wait for the next iteration") \
    ROLE(RETURN,      "return",      "the lanes that return stop here") \
    ROLE(END_BODY,    "end-body",    "the lanes that continued rejoin") \
    ROLE(END_LOOP,    "end-loop",    "the lanes that left the loop rejoin") \
    ROLE(END_SWITCH,  "end-switch",  "the lanes that left the switch rejoin") \
    ROLE(END_CALL,    "end-call",    "the lanes that returned rejoin") \
    ROLE(BEGIN,       "begin",       "no lane has left yet") \
    ROLE(SKIP,        "skip",        "the wave jumps over code that no lane runs") \
    ROLE(UNIFORM,     "uniform",     "all live lanes agree, so the wave branches as one") \
    ROLE(MERGE,       "merge",       "a boolean changes in the live lanes only") \
    ROLE(WHOLE_WAVE,  "whole-wave",  "every lane is turned on, even those that are parked") \
    ROLE(END_WHOLE_WAVE, "end-whole-wave", "the lanes that were live before go on") \
    ROLE(WHOLE_QUAD,  "whole-quad",  "helper lanes fill up each quad that has a live lane") \
    ROLE(EXACT,       "exact",       "the helper lanes are turned off") \
    ROLE(KILL,        "kill",        "the lanes that are killed stop for good") \
    ROLE(DEMOTE,      "demote",      "the lanes that are demoted stay only as helpers") \
    ROLE(WATERFALL,   "waterfall",   "the lanes that share the first live lane's operand run") \
    ROLE(WATERFALL_NEXT, "waterfall-next", "the lanes that have not been served go round again") \
    ROLE(END_WATERFALL, "end-waterfall", "every lane has been served, and all rejoin") \
    ROLE(SPILL,       "spill",       "a value makes room in the registers, or comes back")

typedef enum {
#define ROLE(name, word, sentence) ROLE_##name,
    ROLES(ROLE)
#undef ROLE
    ROLE_COUNT
} Role;
// clang-format on

typedef struct {
    Span span;          /* in the source language; line 0 if unknown */
    uint32_t construct; /* shared by the instructions that park and wake the same lanes; or 0 */
    uint8_t role;       /* Role */
} Origin;

const char *role_word(Role role);
const char *role_sentence(Role role);
/* ROLE_NONE if the word names no role. */
Role role_find(const char *word, size_t length);
