/* The user's BPF programs, from their files to their hooks. */
#pragma once

#include <bpf/libbpf.h>

#include "abi/selection.h"
#include "base/arena.h"
#include "probe/probe.h"
#include "program/compiler.h"
#include "type/site.h"

/* One function of a program, and where it runs. */
struct program_hook {
	enum {
		HOOK_ENTER,
		HOOK_EXIT,
		/* These two decide whether their sites' events are kept. */
		HOOK_PROBE,
		HOOK_TRACEPOINT,
		/* One of libbpf's own sections. */
		HOOK_STANDARD,
	} kind;
	const char *function, *section;
	/* -1 if the object does not say. */
	int parameter_count;
	bool is_void;
	/* What the function calls the parameter that gets `err`, or NULL. */
	const char *second_parameter;

	/* For a syscall's hook, and its bit in `tables.syscall_hooks`. */
	struct selection *calls;
	uint32_t bit;
	/* For a filter. */
	uint32_t first_site, site_count;
	/* How many of the sites' parameters it is passed. */
	uint32_t fetched_count;
	const struct standard_section *standard;

	struct bpf_program *loaded;
	struct bpf_link *link;
	uint64_t counted_skips;
};

struct program {
	const char *path;
	struct buffer elf;
	/* It calls hide_syscall(). */
	bool hides;
	/* NULL until it is loaded. */
	struct bpf_object *object;
	struct program_hook *hooks;
	uint32_t hook_count;
	/* An array of struct variable. */
	struct buffer variables;
};

/* A zeroed set is empty. */
struct programs {
	struct compiler compiler;
	/* An array of struct program. */
	struct buffer each;
	struct arena arena;
	uint32_t print_site;
	uint32_t syscall_hook_count;
	bool has_exit_hooks;
	/* The calls that a hook may hide when they return. */
	struct selection undecided;
};

#define FOR_EACH_PROGRAM(one, programs) BUFFER_FOR_EACH (struct program, one, &(programs)->each)
#define FOR_EACH_HOOK(hook, program)                       \
	for (struct program_hook *hook = (program)->hooks; \
	     (hook) < (program)->hooks + (program)->hook_count; (hook)++)

/* Whether an item of an -e list is meant as a program. */
bool is_program_path(const char *item);
void programs_add(struct programs *programs, const char *path);
/* Compiles and reads them, and appends the sites of their events. It needs no privilege. */
struct error *programs_prepare(struct programs *programs, struct prober *prober,
			       struct buffer *sites);
void programs_deinit(struct programs *programs);
