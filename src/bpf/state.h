/* The maps and variables that all of the programs share, and how they read kernel memory. */
#pragma once

#include "bpf/kernel.h"

#include "bpf/interpreter.h"
#include "bpf/loop.h"
#include "wire/control.h"

#ifndef ONLY_COUNTS
#define ONLY_COUNTS 0
#endif
#ifndef HAS_STACKS
#define HAS_STACKS 0
#endif

/* The verifier checks a global function once, rather than at each call. */
#define VERIFIED_ONCE __attribute__((noinline))

enum tracing {
	TRACING_OFF,
	TRACING_OFF_FOR_TREE,
	/* It is past its exit hook, where only points can still see it. */
	TRACING_ENDED,
	TRACING_FROM_EXEC,
	TRACING_ON,
};

enum stage {
	STAGE_IDLE,
	/* In a call that is not being traced. */
	STAGE_SKIPPED,
	/* A hook is at work on the record, and nothing that interrupts it may touch it. */
	STAGE_BUSY,
	/* The entry is captured, and waits to share a record with the exit. */
	STAGE_HELD,
	STAGE_SENT,
};

/* Per task rather than per CPU, since hooks can be preempted. With its header it fits in 2 KiB. */
struct task_state {
	/* First, so that a pointer to it leads back here. */
	struct capture capture;
	/* Of the files whose paths user space has. 0: none. */
	__u64 fd_signatures[FD_CACHE_SLOTS];
	struct rule rule;
	__u16 following_plan;
	__u8 tracing;
	__u8 stage;
	/* A part of this call was lost, and the rest must not be sent. */
	__u8 is_broken;
	/* This call has put a path in the cache that user space has yet to get. */
	__u8 has_new_path;
	/* Unlike STAGE_SENT, this outlasts STAGE_BUSY. */
	__u8 is_entry_sent;
	/* Noted early, since on Linux 6.1 an io_uring worker drops its flag before it exits. */
	__u8 is_io_thread;
	/* A user's hook has called hide_syscall(). */
	__u8 is_hidden;
	/* User space has heard of the task, and so must hear of its end. */
	__u8 has_sent;
	/* Of enum stack_flag. */
	__u8 stack_flags;
	__u64 task;
	__u32 kernel_tid;
	/* It is counted in `live_tasks`. */
	__u32 is_live;
};

const volatile struct settings settings;
const volatile struct cast_types cast_types;
struct tables tables;
struct control control;
struct op plan_ops[MOST_OPS];

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct task_state);
} task_states SEC(".maps");

/* Only a task that is followed has a state. */
INLINE struct task_state *state_of(struct task_struct *task)
{
	return bpf_task_storage_get(&task_states, task, 0, 0);
}

INLINE void forget_paths(struct task_state *state)
{
	for (int slot = 0; slot < FD_CACHE_SLOTS; slot++)
		((volatile __u64 *)state->fd_signatures)[slot] = 0;
	state->has_new_path = false;
}

/*
 * Kernel objects are followed by plain address, since the verifier gives no type to an element of
 * the fd table or a container_of(). A cast turns such a load into one instruction, where the kernel
 * has it. A bad address reads as 0 either way.
 */
#if HAS_CAST
static void *(*const cast_address)(const void *object, __u32 type_id) = (void *)CAST_STAND_IN;
#define KERNEL_LOAD(integer, struct_id, address) \
	(*(integer *)cast_address((void *)(address), (struct_id)))
#else
#define KERNEL_LOAD(integer, struct_id, address)                                     \
	({                                                                           \
		integer loaded_;                                                     \
		bpf_probe_read_kernel(&loaded_, sizeof(loaded_), (void *)(address)); \
		loaded_;                                                             \
	})
#endif

INLINE __u64 kernel_word(__u64 address)
{
	return KERNEL_LOAD(__u64, cast_types.word, address);
}

INLINE __u32 kernel_int(__u64 address)
{
	return KERNEL_LOAD(__u32, cast_types.integer, address);
}

INLINE __u16 kernel_short(__u64 address)
{
	return kernel_int(address) >> (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 16 : 0);
}

#define FIELD_OFFSET(tag, field) bpf_core_field_offset(((struct tag *)0)->field)
#define WORD_AT(address, tag, field) kernel_word((__u64)(address) + FIELD_OFFSET(tag, field))
#define INT_AT(address, tag, field) kernel_int((__u64)(address) + FIELD_OFFSET(tag, field))
#define SHORT_AT(address, tag, field) kernel_short((__u64)(address) + FIELD_OFFSET(tag, field))
