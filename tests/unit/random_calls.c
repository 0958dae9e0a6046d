#include "random_calls.h"

#include <sys/mman.h>

#include "unit.h"

enum {
	MEMORY_SIZE = 16 << 10,
	CALLS_PER_SCRAMBLE = 35
};

static char *memory;
static uint64_t seed = 2027;

/* Mostly what passes for a length, a command or a pointer, so that walks go deep. */
static uint64_t plausible_word(void)
{
	switch (random_below(&seed, 8)) {
	case 0:
		return next_random(&seed);
	case 1:
		return random_below(&seed, 300);
	case 2:
	case 3:
		return random_below(&seed, 20) |
		       (random_below(&seed, 2) ? random_below(&seed, 20) << 32 : 0);
	case 4:
		return (uintptr_t)memory + MEMORY_SIZE - random_below(&seed, 64);
	default:
		return (uintptr_t)memory + random_below(&seed, MEMORY_SIZE / 8) * 8;
	}
}

static void scramble_memory(void)
{
	for (size_t i = 0; i < MEMORY_SIZE / sizeof(uint64_t); i++)
		((uint64_t *)memory)[i] = plausible_word();
}

/* Sets each parameter that a switch goes by to one of its cases. */
static void aim_at_cases(const struct type *type, struct host_call *call)
{
	for (; type; type = type->inner) {
		if (type->kind != TYPE_SWITCH || !type->count || !random_below(&seed, 4))
			continue;

		const struct switch_case *chosen = &type->cases[random_below(&seed, type->count)];
		const struct name *name = type->selector->name;
		const struct field *field =
			name ? type_field(call->syscall->parameters, name) : NULL;

		if (field)
			call->arguments[field->offset] = chosen->value;
		aim_at_cases(chosen->type, call);
		return;
	}
}

void randomize_call(struct host_call *call)
{
	static const int64_t failures[] = { -2, -4, -512 };
	static unsigned calls;

	/* Low, so that 32-bit pointers reach it. */
	memory = memory
			 ?: mmap((void *)(1 << 30), MEMORY_SIZE, PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	host_capture_confine(memory, MEMORY_SIZE);
	if (calls++ % CALLS_PER_SCRAMBLE == 0)
		scramble_memory();
	call->result = random_below(&seed, 4) ? (int64_t)random_below(&seed, 200)
					      : failures[random_below(&seed, 3)];
	for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
		call->arguments[i] = plausible_word();
	for (uint32_t i = 0; i < call->syscall->parameters->count; i++)
		aim_at_cases(call->syscall->parameters->fields[i].type, call);
}
