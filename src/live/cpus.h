/* Lists of CPUs, as arrays of uint32_t. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

/* Appends a list such as "0,2-5". Returns false if it is not one. */
bool parse_cpu_list(const char *text, struct buffer *cpus);
struct error *read_online_cpus(struct buffer *cpus);
