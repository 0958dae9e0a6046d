/* How user space steers the BPF programs, and what they report besides records. */
#pragma once

#include "wire/plan.h"
#include "wire/record.h"
#include "wire/stack.h"

enum {
	MAX_CPUS = 4096
};

enum rule_flag {
	RULE_SELECTED = 1 << 0,
	RULE_WAITS = 1 << 1,
	RULE_EXEC = 1 << 2,
	/* Returns in the child too, which never entered it. */
	RULE_FORK = 1 << 3,
	/* socketcall and ipc: the first argument picks the real call. */
	RULE_SOCKETCALL = 1 << 4,
	RULE_IPC = 1 << 5,
	/* rt_sigreturn finds its input on the stack, which stands in for the first argument. */
	RULE_STACK = 1 << 6,
};

/* What to do about one syscall. */
struct rule {
	__u16 plans[PHASE_COUNT];
	__u8 flags;
	__u8 argument_count;
};

/* What a point's program is told of the site that it runs at. */
static inline __u64 point_cookie(__u32 site, __u16 first_op)
{
	return (__u64)first_op << 32 | site;
}

static inline __u32 cookie_site(__u64 cookie)
{
	return (__u32)cookie;
}

static inline __u16 cookie_plan(__u64 cookie)
{
	return (__u16)(cookie >> 32);
}

/* Newer than the oldest headers that calltap builds with. */
enum {
	ATTACH_UPROBE_MULTI = 48
};

/* What a fault's terms start from. */
struct fault {
	__u64 address;
	__u64 instruction;
};

enum scope {
	SCOPE_COMMAND, /* calltap's child, from its execve on */
	SCOPE_LISTED,  /* the processes and threads in the `listed` map */
	SCOPE_ALL,
};

enum inheritance {
	INHERIT_THREADS = 1 << 0,
	INHERIT_PROCESSES = 1 << 1
};

enum listing {
	LISTED_PROCESS = 1 << 0,
	LISTED_THREAD = 1 << 1,
	LISTED_EXCLUDED = 1 << 2,
	/* So are the processes that it starts. */
	LISTED_EXCLUDED_TREE = 1 << 3,
};

/* Fixed before the programs load, so the verifier removes the code that is not needed. */
struct settings {
	/* What the kernel can do. */
	__u8 can_sleep;
	__u8 is_cqe_in_arguments;
	/* What is left after the verifier has had its say. */
	__u8 captures_memory;
	__u8 captures_paths;

	__u8 scope;
	__u8 inherits;
	__u8 holds;
	__u8 mimics_ptrace;
	__u8 omits_names;
	/* For summaries. Counted calls are not sent, and nor are signals. */
	__u8 counts;
	__u8 hides_exits;
	__u8 notes_cgroups;
	__u8 times_cpu;
	__u8 only_failures;
	__u8 has_prefilter;
	__u8 hides_calls;
	__u8 filters_uid;
	__u8 filters_cpus;
	__u32 details; /* of enum detail */
	__u32 uid;
	__u64 cgroup_id; /* 0: any */
	__u64 least_duration;
	__u32 ring_size;
	__u32 wake_mark;
	/* One call cannot send more than this, so that it fits in the ring's free part. */
	__u32 call_budget;
	/* The site of the lines that the user's programs print. */
	__u32 print_site;
	struct stack_settings stacks;
};

/* A helper's number, until the loader puts the kernel's bpf_rdonly_cast() in its place. */
enum {
	CAST_STAND_IN = 0xca57
};

/* The BTF ids of structs that start with integers of these sizes, to cast an address to. */
struct cast_types {
	__u64 word;
	__u64 integer;
};

/* Looked up on every call, and too large for the verifier to gain by their being constant. */
struct tables {
	/* Whether any ABI has a rule for the number. */
	__u8 is_watched[SYSCALL_SLOTS];
	struct rule rules[HOST_ABIS][SYSCALL_SLOTS];
	__u16 ring_of_cpu[MAX_CPUS];
	__u8 is_cpu_selected[MAX_CPUS];
	/* A bit for each of the user's hooks that is on the call. */
	__u64 syscall_hooks[HOST_ABIS][SYSCALL_SLOTS];
};

/* Where calltap itself stands, as the kernel sees it. */
struct tracer {
	__u64 pid_namespace;
	__u64 root_mount;
	__u64 root_dentry;
	__u64 time;
	__u32 pid_level;
	__u32 kernel_pid;
};

enum {
	SIGNAL_COUNT = 64
};

struct control {
	struct tracer tracer;
	__u32 is_enabled;
	/* The spool is full: traced tasks ask to be held. */
	__u32 is_holding;
	/* User space starts a new season in order to collect the tallies made in the last. */
	__u32 season;
	__u32 new_tallies;
	__s64 live_tasks;
	/* Tasks that could not be followed, for lack of kernel memory. */
	__u64 missed_tasks;
	/* When the command was last sent each signal, to tell whether to pass one on. */
	__u32 command_kernel_pid;
	__u64 command_signalled[SIGNAL_COUNT];
	struct described described;
};

/* At these fractions of a ring, its drainer wakes, tasks are braked, and they ask to be held. */
enum {
	WAKE_DIVISOR = 8,
	BRAKE_DIVISOR = 4,
	HOLD_DIVISOR = 2
};

/* One for each ring, on a cache line of its own. */
struct gauge {
	struct losses losses;
	/* Asking the ring how full it is costs a call, so it is asked only now and then. */
	__u32 unmeasured_bytes;
	__u32 fill;
	__u64 padding[5];
};
