/* Printing assembly that llvm-mc assembles and our own reader reads back. */
#pragma once

#include "isa/program.h"

/* In quotes, if it needs them. */
void print_symbol(Text *text, const char *name);
/* A register range by the assembler's name. Virtual registers print as %s7 and %v[8:9]. */
void print_register(Text *text, const Target *target, Operand registers);
void print_operand(Text *text, const Program *program, Operand operand, OperandType type);
/* One instruction, without indentation or comment. */
void print_instruction(Text *text, const Program *program, const Instruction *instruction);
/* What a mask instruction computes, such as "s4 = exec; exec &= vcc". False for any other. */
bool print_equation(Text *text, const Program *program, const Instruction *instruction);

/* The code alone, with every note: the view between two passes. */
void print_code(Text *text, const Program *program);
/* The whole file. It becomes program->assembly, and each instruction learns its line. */
const Source *print_program(Arena *arena, Program *program, const char *name);
