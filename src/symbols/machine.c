#include "symbols/machine.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
const struct machine *const machine = &(const struct machine){
	EM_X86_64,
	{ { "ax", 10 },
	  { "dx", 12 },
	  { "cx", 11 },
	  { "bx", 5 },
	  { "si", 13 },
	  { "di", 14 },
	  { "bp", 4 },
	  { "sp", 19 },
	  { "r8", 9 },
	  { "r9", 8 },
	  { "r10", 7 },
	  { "r11", 6 },
	  { "r12", 3 },
	  { "r13", 2 },
	  { "r14", 1 },
	  { "r15", 0 },
	  { "ip", 16 } },
	.stack_pointer = 7,
	.instruction_pointer = 16,
	.arguments = { 5, 4, 1, 2, 8, 9 },
	.argument_count = 6,
	.float_argument_count = 8,
	.results = { 0, 1 },
	.stack_arguments = 8,
};
#elif defined(__aarch64__)
const struct machine *const machine = &(const struct machine){
	EM_AARCH64,
	{ { "x0", 0 },	 { "x1", 1 },	{ "x2", 2 },   { "x3", 3 },   { "x4", 4 },   { "x5", 5 },
	  { "x6", 6 },	 { "x7", 7 },	{ "x8", 8 },   { "x9", 9 },   { "x10", 10 }, { "x11", 11 },
	  { "x12", 12 }, { "x13", 13 }, { "x14", 14 }, { "x15", 15 }, { "x16", 16 }, { "x17", 17 },
	  { "x18", 18 }, { "x19", 19 }, { "x20", 20 }, { "x21", 21 }, { "x22", 22 }, { "x23", 23 },
	  { "x24", 24 }, { "x25", 25 }, { "x26", 26 }, { "x27", 27 }, { "x28", 28 }, { "x29", 29 },
	  { "x30", 30 }, { "sp", 31 },	{ "pc", 32 } },
	.stack_pointer = 31,
	.instruction_pointer = 32,
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.argument_count = 8,
	.float_argument_count = 8,
	.results = { 0, 1 },
};
#else
const struct machine *const machine = &(const struct machine){
	EM_S390,
	{ { "r0", 3 },
	  { "r1", 4 },
	  { "r2", 5 },
	  { "r3", 6 },
	  { "r4", 7 },
	  { "r5", 8 },
	  { "r6", 9 },
	  { "r7", 10 },
	  { "r8", 11 },
	  { "r9", 12 },
	  { "r10", 13 },
	  { "r11", 14 },
	  { "r12", 15 },
	  { "r13", 16 },
	  { "r14", 17 },
	  { "r15", 18 },
	  { "pc", 2 } },
	.stack_pointer = 15,
	.instruction_pointer = 16,
	.arguments = { 2, 3, 4, 5, 6 },
	.argument_count = 5,
	.float_argument_count = 4,
	.results = { 2 },
	.stack_arguments = 160,
};
#endif

const struct term *register_term(struct arena *arena, uint64_t number)
{
	static const struct term context = { TERM_CONTEXT };

	if (number > machine->instruction_pointer)
		return NULL;

	uint64_t offset = machine->registers[number].slot * sizeof(uint64_t);
	return term_load(arena, term_apply(arena, OP_ADD, &context, offset), sizeof(uint64_t),
			 true);
}

/* The narrower names of x86's registers and of arm64's. */
static uint8_t size_named(const char *name, const char *full)
{
	static const struct {
		const char *before, *after;
		/* The letters of the full name to leave out, at its start and its end. */
		int skipped, dropped;
		uint8_t size;
	} forms[] = {
		{ "", "", 0, 0, 8 },  { "r", "", 0, 0, 8 }, { "e", "", 0, 0, 4 },
		{ "", "d", 0, 0, 4 }, { "", "w", 0, 0, 2 }, { "", "b", 0, 0, 1 },
		{ "", "l", 0, 0, 1 }, { "", "l", 0, 1, 1 }, { "w", "", 1, 0, 4 },
	};
	char spelled[8];

	for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
		if ((forms[i].skipped && full[0] != 'x') || (forms[i].dropped && full[1] != 'x'))
			continue;
		snprintf(spelled, sizeof(spelled), "%s%.*s%s", forms[i].before,
			 (int)strlen(full) - forms[i].skipped - forms[i].dropped,
			 full + forms[i].skipped, forms[i].after);
		if (!strcasecmp(spelled, name))
			return forms[i].size;
	}
	return 0;
}

int register_named(const char *name, uint8_t *size)
{
	for (int number = 0; machine->registers[number].name; number++)
		if ((*size = size_named(name, machine->registers[number].name)))
			return number;
	return -1;
}

const char *register_of_term(const struct term *term)
{
	if (term->kind != TERM_LOAD)
		return NULL;

	const struct term *address = term->left;
	bool has_offset = address->kind == TERM_BINARY;
	if ((has_offset ? address->left : address)->kind != TERM_CONTEXT)
		return NULL;
	for (const struct machine_register *each = machine->registers; each->name; each++)
		if (each->slot * sizeof(uint64_t) == (has_offset ? address->right->value : 0))
			return each->name;
	return NULL;
}
