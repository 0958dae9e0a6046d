/* SDT markers: places that a program names for tracers, with notes on where their arguments are. */
#pragma once

#include "probe/image.h"

struct marker {
	const char *provider, *name, *arguments;
	uint64_t address, semaphore;
};

/* Appends struct marker. */
void read_markers(const struct binary *binary, struct buffer *markers);
/* Appends a struct variable for each of the assembler operands in `arguments`. */
void marker_variables(const struct vantage *vantage, const char *arguments,
		      struct buffer *variables);
