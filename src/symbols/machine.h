/* This machine's registers, by their numbers in DWARF, as a probe is given them. */
#pragma once

#include "symbols/term.h"

struct machine {
	/* EM_X86_64, EM_AARCH64 or EM_S390. */
	uint16_t elf_id;
	/* Up to a null name. `slot` counts the words of struct pt_regs. */
	struct machine_register {
		const char *name;
		uint8_t slot;
	} registers[34];
	uint8_t stack_pointer, instruction_pointer;
	uint8_t arguments[8], argument_count, float_argument_count;
	uint8_t results[2];
	/* From the stack pointer at a function's entry: its first argument there, and its CFA. */
	uint8_t stack_arguments;
};

extern const struct machine *const machine;

/* Returns NULL for a register that probes are not given, such as a floating-point one. */
const struct term *register_term(struct arena *arena, uint64_t number);
/* Takes any of a register's names, without `%`, and says how many bytes it names. -1: none. */
int register_named(const char *name, uint8_t *size);
/* Returns NULL unless the term is just a register. */
const char *register_of_term(const struct term *term);
