/* calltap list */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "abi/selection.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "tracepoint/tracefs.h"

struct listed_call {
	const struct syscall *syscall;
	/* Its place among the host's ABIs. */
	size_t rank;
};

static int compare_calls(const void *left, const void *right)
{
	const struct listed_call *a = left, *b = right;

	return strcmp(a->syscall->name.text, b->syscall->name.text) ?: (int)a->rank - (int)b->rank;
}

static void print_call(const struct listed_call *call)
{
	const struct type *parameters = call->syscall->parameters;
	const char *separator = "";

	printf("%s%*s(", call->syscall->name.text,
	       call->syscall->name.length < 24 ? 24 - (int)call->syscall->name.length : 1, "");
	for (uint32_t i = 0; i < parameters->count; i++) {
		if (parameters->fields[i].name) {
			printf("%s%s", separator, parameters->fields[i].name->text);
			separator = ", ";
		}
	}
	putchar(')');
	for (size_t i = 0; i < syscall_class_count; i++)
		if (call->syscall->classes >> i & 1)
			printf(" %s", syscall_classes[i].name);
	if (call->rank)
		printf(" [%s only]", abi_layouts[host_abis[call->rank]].name);
	putchar('\n');
}

static void print_calls(const struct abi_set *set, const struct selection *selection)
{
	struct listed_call calls[ABI_COUNT * SYSCALL_SLOTS];
	size_t count = 0;

	for (size_t rank = 0; rank < host_abi_count; rank++) {
		const struct abi *abi = set->abis[host_abis[rank]];

		for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
			if (abi->syscalls[slot] && selection_has(selection, host_abis[rank], slot))
				calls[count++] = (struct listed_call){ abi->syscalls[slot], rank };
	}
	qsort(calls, count, sizeof(*calls), compare_calls);
	for (size_t i = 0; i < count; i++)
		if (!i || strcmp(calls[i].syscall->name.text, calls[i - 1].syscall->name.text) != 0)
			print_call(&calls[i]);
}

/* Returns whether there were any. */
static bool print_classes(const char *glob)
{
	bool has_matched = false;

	for (size_t i = 0; i < syscall_class_count; i++) {
		if (!fnmatch(glob, syscall_classes[i].name, 0)) {
			printf("%-24scalls that %s\n", syscall_classes[i].name,
			       syscall_classes[i].summary);
			has_matched = true;
		}
	}
	return has_matched;
}

static struct error *list_tracepoints(const char *glob)
{
	__attribute__((cleanup(arena_deinit))) struct arena arena = { 0 };
	AUTO_BUFFER struct buffer names = { 0 };
	AUTO_CLOSE int events = -1;

	TRY(tracefs_open(&events));
	tracefs_list(events, glob, &arena, &names);
	for (size_t i = 0; i < BUFFER_COUNT(&names, char *); i++)
		puts(BUFFER_ELEMENTS(&names, char *)[i]);
	return names.size
		       ? NULL
		       : usage_error("no tracepoint matches '%s' (list them: calltap list '*:*')",
				     glob);
}

static struct error *list(int count, char **patterns)
{
	__attribute__((cleanup(abi_set_deinit))) struct abi_set set;
	struct selection selection = { 0 };

	abi_set_init(&set, host_abis[0]);
	TRY(abi_set_wait(&set));
	if (count == 1 && patterns[0][0] == '%' && strchr(patterns[0], '*') &&
	    print_classes(patterns[0]))
		return NULL;
	for (int i = 0; i < count; i++)
		TRY(strchr(patterns[i], ':') ? list_tracepoints(patterns[i])
					     : selection_add(&selection, &set, patterns[i]));
	if (!count || selection.has_list)
		print_calls(&set, &selection);
	if (!count) {
		print_classes("*");
		/* Without privilege, the rest is still worth having. */
		error_destroy(list_tracepoints("*"));
	}
	return NULL;
}

int list_main(int argc, char **argv)
{
	if (argc > 1 && argv[1][0] == '-') {
		print_help();
		return strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 ? STATUS_USAGE
										    : 0;
	}

	struct error *error = list(argc - 1, argv + 1);
	return error ? error_report(error) : 0;
}
