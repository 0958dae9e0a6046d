/*
 * libbpf's own sections. It lets a program's instructions be changed only by a section's handler,
 * and whoever replaces the handler must attach the program too.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/error.h"

struct standard_section {
	/* What comes before the slash. */
	const char *name;
	/* `place` is what follows it, and may be cut up. Returns NULL, with errno set, on failure.
	 */
	struct bpf_link *(*attach)(const struct bpf_program *program, char *place, bool is_return);
	enum standard_flag {
		STANDARD_RETURN = 1 << 0,
		STANDARD_SLEEPS = 1 << 1,
		/* The task holds no lock there. */
		STANDARD_IN_USER = 1 << 2,
		/* It needs return_probes_begin(). */
		STANDARD_RETURN_PROBE = 1 << 3,
	} flags;
};

/* NULL if it is none of those that run in a task. */
const struct standard_section *standard_section_for(const char *section);

/* Between opening and loading. */
struct error *standard_configure(const struct standard_section *standard,
				 struct bpf_program *program, bool has_uprobe_multi);
struct error *standard_attach(const struct standard_section *standard,
			      const struct bpf_program *program, struct bpf_link **link);
