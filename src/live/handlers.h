/* The BPF programs: which of them this kernel needs, and what each one's absence costs. */
#pragma once

#include "live/config.h"
#include "live/support.h"

enum handler_condition {
	ALWAYS,
	WITH_RECORDS,
	WITH_RECORDS_OR_CPU_TIMES,
	WITH_RAW_HOOKS,
	WITH_CLASSIC_HOOKS,
	WITH_STACKS_AND_RAW_HOOKS,
	WITH_STACKS_AND_CLASSIC_HOOKS,
	WITH_EXEC_TRACEPOINT,
	WITH_EXEC_PROBE,
	WITH_RUNNING_TARGETS,
	WITH_RING_OPERATIONS,
	WITH_RING_COMPLETIONS,
	WITH_UNSEEN_FORKS,
	WITH_KILLER,
	WITHOUT_SYSCALLS,
	WITH_SITES,
};

enum handler_role {
	/* Run by calltap, rather than attached. */
	ROLE_CALLED,
	/* Sleeps if it can, and sheds detail if the verifier rejects it. A skip loses an event. */
	ROLE_SYSCALL,
	/* A skip loses an event. */
	ROLE_EVENT,
	/* Attached to each of its sites. A skip loses an event. */
	ROLE_POINT,
	/* A skip loses a notice. */
	ROLE_NOTICE,
	/* A skip loses nothing that is not made up for. */
	ROLE_SUPPORT,
};

struct handler {
	const char *program;
	enum handler_condition condition;
	enum handler_role role;
	/* Completes "tracing goes on without ...". NULL if tracing cannot. */
	const char *detail;
	/* For a point: bit N stands for the enum site_kind N. */
	unsigned site_kinds;
};

enum {
	HANDLER_COUNT = 26
};
extern const struct handler handlers[HANDLER_COUNT];

bool handler_is_needed(const struct handler *handler, const struct kernel_support *support,
		       const struct live_config *config);
