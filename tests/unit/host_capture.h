/* Runs the BPF interpreter in this process, on this process's memory. */
#pragma once

#include "output/format.h"
#include "plan/plan.h"

struct host_call {
	const struct abi *abi;
	const struct syscall *syscall;
	__u64 arguments[SYSCALL_ARGUMENTS];
	int64_t result;
	/* Plays the kernel's part between entry and exit, or is NULL. */
	void (*act)(void);
};

/* Only this range can be read. */
void host_capture_confine(const void *start, size_t size);

/* Captures the call, and appends its line to `out`. */
void host_trace(const struct host_call *call, const struct limits *limits, struct format *format,
		struct buffer *out);
/* The same for a hit at a site, whose terms start from `context`. */
void host_hit(const struct site *site, const void *context, const struct limits *limits,
	      struct format *format, struct buffer *out);
