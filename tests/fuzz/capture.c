/* The input is a traced program's call and memory. It is captured, and written in every format. */
#include <sys/mman.h>
#include <sys/param.h>

#include "../unit/host_capture.h"
#include "checker.h"
#include "target.h"

enum {
	MEMORY_SIZE = 4096,
	/* A word whose second byte is this becomes a pointer, which chance would seldom make. */
	POINTER_MARK = 0xf0
};

struct input {
	uint16_t abi, slot;
	int32_t result;
	uint64_t arguments[SYSCALL_ARGUMENTS];
	uint64_t memory[MEMORY_SIZE / sizeof(uint64_t)];
};

static struct abi *abis[ABI_COUNT];
static struct checker checkers[2];
static uint64_t *memory;

static void set_up(void)
{
	static const struct opening opening = { .string_limit = 64 };

	for (enum abi_id id = 0; id < ABI_COUNT; id++)
		if (abi_create(id, builtin_descriptions, &abis[id]))
			abort();
	/* Low, so that 32-bit pointers reach it. */
	memory = mmap((void *)(1 << 30), MEMORY_SIZE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	host_capture_confine(memory, MEMORY_SIZE);
	checker_init(&checkers[0], &opening, false);
	checker_init(&checkers[1], &opening, true);
}

static uint64_t aimed(uint64_t word)
{
	return (word >> 8 & 0xff) == POINTER_MARK ? (uintptr_t)memory + (word & 0xff) * 16 : word;
}

static void pass_to_checker(struct format *format UNUSED, const struct event *event,
			    struct buffer *out UNUSED)
{
	for (size_t i = 0; i < COUNT_OF(checkers); i++)
		checkers[i].sink.put(&checkers[i].sink, event);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct input input = { 0 };
	struct strace_options options;

	if (!memory)
		set_up();
	memcpy(&input, bytes, MIN(size, sizeof(input)));

	const struct abi *abi = abis[input.abi % ABI_COUNT];
	struct host_call call = { abi, abi->syscalls[input.slot % SYSCALL_SLOTS] ?: abi->unknown,
				  .result = input.result };

	for (size_t i = 0; i < SYSCALL_ARGUMENTS; i++)
		call.arguments[i] = aimed(input.arguments[i]);
	for (size_t i = 0; i < COUNT_OF(input.memory); i++)
		memory[i] = aimed(input.memory[i]);
	strace_options_init(&options, 64);
	options.limits.elements = 16;
	host_trace(&call, &options.limits, &(struct format){ pass_to_checker }, NULL);
	return 0;
}
