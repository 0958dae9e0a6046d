/* What this kernel and this user allow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "live/type_index.h"

struct kernel_support {
	/* Syscall hooks may sleep, so they can read a page that is not yet faulted in. */
	bool has_sleepable_hooks;
	/* While one task is preempted in a raw hook, others on its CPU bypass the hook. */
	bool skips_raw_hooks;
	bool has_jit;
	/* The BTF id of bpf_rdonly_cast(), or 0. */
	uint32_t cast_function;
	/* The BTF ids of structs that start with a 64-bit and a 32-bit integer. */
	uint32_t word_struct, int_struct;
	bool has_exec_tracepoint;
	bool has_uprobe_multi;
	/* NULL if there is no io_uring. */
	const char *submission_tracepoint;
	bool is_cqe_in_arguments;
};

struct error *check_privilege(void);
struct error *check_btf(void);
/* Needs both of those. Fills in `types` too, which the caller zeroes first and deinits after. */
struct error *probe_kernel(struct kernel_support *support, struct type_index *types);
