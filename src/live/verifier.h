/*
 * Takes calltap's programs from libbpf once it has relocated them, and has the kernel verify them
 * side by side. libbpf would go one by one, and first read all of the kernel's types again: the
 * two were half of start-up.
 */
#pragma once

#include <bpf/libbpf.h>

#include "live/support.h"
#include "program/code.h"

/* A program's section is "hook/", then a kind such as "tp_btf/", then its target if it has one. */
enum hook_type {
	TYPED_TRACEPOINT,
	RAW_TRACEPOINT,
	CLASSIC_TRACEPOINT,
	KERNEL_PROBE,
	USER_PROBE,
	SAMPLER,
	ITERATOR,
	SLEEPING_ITERATOR,
};

struct hook {
	bool is_wanted, may_sleep;
	const struct bpf_program *source;
	enum hook_type type;
	const char *target;
	/* Fds, or 0. */
	int program, link;
	uint64_t counted_skips;
	/* If it was not accepted: an errno, and the verifier's log. */
	int cause;
	char *log;

	struct code code;
	uint32_t own_type;
};

struct verifier {
	struct hook *hooks;
	size_t count;
	const struct kernel_support *support;
	int handler;
	int types_fd;
};

/* Call this before the object is opened. It takes the hooks that are wanted as that loads. */
void verifier_init(struct verifier *verifier, struct hook *hooks, size_t count,
		   const struct kernel_support *support);
void verifier_deinit(struct verifier *verifier);
/* Returns the first hook that was not accepted, or NULL. */
struct hook *verifier_load(struct verifier *verifier, const struct type_index *kernel);

/* Turns the stand-ins for bpf_rdonly_cast() into calls of it. */
void bind_casts(struct code *code, const struct kernel_support *support);
/* Closes its fds, and leaves it as it was before the object was opened. */
void hook_unload(struct hook *hook);
