/* What holds for a whole trace. */
#pragma once

#include <sys/utsname.h>

#include "type/type.h"
#include "wire/abi.h"

struct trace_info {
	/* The traced machine. */
	struct utsname system;
	enum abi_id native_abi;
	/* One moment at the trace's start, on the events' clock and since 1970. */
	uint64_t start_time, start_wall_time;
};
