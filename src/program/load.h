/* Loads a program's hooks and maps into the kernel. */
#pragma once

#include "program/link.h"

struct load_request {
	struct linkage linkage;
	bool has_uprobe_multi;
	bool is_verbose;
};

/* Sets the program's `object`, and each hook's `loaded`. */
struct error *program_load(struct program *program, const struct load_request *request);
