/* The input is a --filter. It is parsed, checked, compiled and applied to random calls. */
#include "../unit/random_calls.h"
#include "filter/condition.h"
#include "target.h"

static const struct condition *condition;
static struct limits limits;

static void apply(struct format *format UNUSED, const struct event *event,
		  struct buffer *out UNUSED)
{
	condition_matches(condition, event, &limits);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	/* read, poll, writev, connect, execve and openat */
	static const int slots[] = { 0, 7, 20, 42, 59, 257 };
	static struct prefilter prefilter;
	static struct abi *abi;
	__attribute__((cleanup(arena_deinit))) struct arena arena = { 0 };
	AUTO_BUFFER struct buffer parameters = { 0 };
	AUTO_FREE char *text = as_argument(bytes, size);
	struct error *error = condition_parse(text, &arena, &condition);
	uint16_t used = 0, first_tests[2];

	if (!abi && abi_create(ABI_X86_64, builtin_descriptions, &abi))
		abort();
	limits = limits_for(32);
	limits.elements = 4;
	for (size_t i = 0; !error && i < COUNT_OF(slots); i++) {
		struct host_call call = { abi, abi->syscalls[slots[i]] };

		buffer_append(&parameters, &call.syscall->parameters, sizeof(void *));
		prefilter_add(&prefilter, &used, condition, abi, call.syscall, first_tests);
		randomize_call(&call);
		host_trace(&call, &limits, &(struct format){ apply }, NULL);
	}
	error_destroy(error ?: condition_check(condition, &parameters, true));
	return 0;
}
