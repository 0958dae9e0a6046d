#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Milliseconds, or a number with ns, us, ms or s after it. Returns false for anything else. */
bool read_duration(const char *text, uint64_t *nanoseconds);
