/* Probe specs into sites. docs/probes.md has the syntax. */
#pragma once

#include <sys/types.h>

#include "abi/abi_set.h"
#include "base/arena.h"
#include "base/buffer.h"
#include "type/site.h"

/* Keeps files open from one probe to the next, and owns the sites' types. It starts zeroed. */
struct prober {
	/* If given, structs that syscalls have too print as they do there. */
	struct abi_set *abis;
	/* The kernel with its debug information. NULL: look in the usual places. */
	const char *vmlinux;
	/* If not 0, files are looked for as this process sees them, so also in its container. */
	pid_t process;
	/* Where source files are, if not where they were compiled. */
	const char *sources;
	/* Nothing will be attached, so the kernel's files need not be those of the running one. */
	bool is_only_asking;

	struct arena arena;
	struct image *images;
};

/* With neither, a probe is in the kernel or any of its modules. */
struct probe_target {
	/* A program, a library or a module's file: its path, or its bare name. */
	const char *binary;
	const char *module;
};

/*
 * Appends a struct site for each place that `spec` names. A parameter that is a number or a pointer
 * is given by its bytes, and a larger one in memory by a pointer that `is_place`.
 */
struct error *probe_resolve(struct prober *prober, const struct probe_target *target,
			    const char *spec, struct buffer *sites);
void prober_deinit(struct prober *prober);
