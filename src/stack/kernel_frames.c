#include "stack/kernel_frames.h"

#include "base/memory.h"
#include "stack/sources.h"

void kernel_frames_deinit(struct kernel_frames *kernel)
{
	symbol_table_deinit(&kernel->symbols);
}

/* The frames that lead from a tracepoint to its program are of no interest. */
static size_t count_own_frames(const struct kernel_frames *kernel, const __u64 *addresses,
			       size_t count)
{
	static const char *const callers[] = { "bpf_trace_run", "__bpf_trace_", "trace_call_bpf",
					       "perf_trace_", "__traceiter_" };
	size_t own = 0;

	for (size_t i = 0; i < count; i++) {
		const struct elf_symbol *symbol = symbol_at(&kernel->symbols, addresses[i] - 1);

		for (size_t j = 0; symbol && j < COUNT_OF(callers); j++)
			if (!strncmp(symbol->name, callers[j], strlen(callers[j])))
				own = i + 1;
	}
	return own;
}

static void add_frame(const struct kernel_frames *kernel, uint64_t address, bool is_return,
		      struct stack *stack)
{
	const struct elf_symbol *symbol = symbol_at(&kernel->symbols, address - is_return);
	struct frame frame = { FRAME_KERNEL, address, .module = NAME("[kernel]") };
	AUTO_FREE char *module = NULL;

	if (symbol && symbol->module) {
		module = format_string("[%s]", symbol->module);
		frame.module = name_of(module);
	}
	if (symbol) {
		frame.function = name_of(symbol->name);
		frame.function_offset = (uint32_t)(address - symbol->address);
	} else {
		frame.module_offset = address;
	}
	frame_append(stack->frames, &frame);
}

static bool is_entry(const struct kernel_frames *kernel, uint64_t address)
{
	const struct elf_symbol *symbol = symbol_at(&kernel->symbols, address);

	return symbol && symbol->address == address;
}

void kernel_frames_add(struct kernel_frames *kernel, const struct chunk *chunk, struct stack *stack)
{
	const __u64 *addresses = (const __u64 *)chunk->bytes;
	size_t count = chunk->size / sizeof(*addresses);

	if (count && !kernel->has_read_symbols) {
		error_destroy(kallsyms_read(&kernel->symbols));
		kernel->has_read_symbols = true;
	}
	for (size_t i = count_own_frames(kernel, addresses, count);
	     i < count && stack_take_room(stack); i++) {
		add_frame(kernel, addresses[i], i > 0, stack);
		if (!i && chunk->key && is_entry(kernel, addresses[i]) && stack_take_room(stack))
			add_frame(kernel, chunk->key, true, stack);
	}
	if (chunk->status != CHUNK_WHOLE)
		stack_add_gap(stack);
}
