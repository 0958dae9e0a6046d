/* A BPF array that user space has mapped too. */
#pragma once

#include <stddef.h>

#include "base/error.h"

struct shared_array {
	int fd;
	void *elements;
	size_t bytes;
};

struct error *shared_array_init(struct shared_array *array, const char *name, size_t element_size,
				size_t count);
/* Does nothing to one that is zeroed. */
void shared_array_deinit(struct shared_array *array);
