/* What libFuzzer's targets share. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input as an argument on a command line, for the caller to free. */
static inline char *as_argument(const uint8_t *bytes, size_t size)
{
	return format_string("%.*s", (int)size, (const char *)bytes);
}
