/* What BPF sends to user space. Every record and chunk is a multiple of 8 bytes long. */
#pragma once

#include <linux/types.h>

#include "wire/abi.h"
#include "wire/details.h"

enum record_kind {
	RECORD_CALL,
	RECORD_SIGNAL,
	RECORD_EXIT,
	/* The thread ran execve, and goes on under its leader's id. */
	RECORD_RENUMBERED,
	RECORD_LOST,
	/* A struct call_record with no result, whose `slot` is the index of its site. */
	RECORD_POINT,
	/* A task is followed from here on. Sent only for `mimics_ptrace`. */
	RECORD_START,
	/* For stacks: see stack.h. They get no further than the stage that unwinds. */
	RECORD_MAPPING,
	RECORD_FILE,
};

enum {
	COMM_SIZE = 16,
	SIGINFO_SIZE = 48
};

struct record {
	__u8 kind;
	__u8 abi;
	__u16 flags;
	__u32 cpu;
	/* In calltap's pid namespace. */
	__u32 pid;
	__u32 tid;
	/* CLOCK_MONOTONIC, in nanoseconds. For a call, when it began. */
	__u64 time;
	char comm[COMM_SIZE];
};

/*
 * A short call is one record. A call during which the task is switched out is two, and one that
 * captures much has more, with neither CALL_ENTERED nor CALL_RETURNED, before each of those.
 */
enum call_flag {
	CALL_FIRST = 1 << 0,
	CALL_ENTERED = 1 << 1,
	CALL_RETURNED = 1 << 2,
	/* The record's place in the timeline is `end_time`. */
	CALL_AT_END = 1 << 3,
	/* The entry was not seen, so `time` is only when the call was noticed. */
	CALL_NO_START = 1 << 4,
	/* The kernel never ran the call, and what the task gets back is no result. */
	CALL_NO_RESULT = 1 << 5,
	/* Found in progress by a task iterator, which has no part in the task's fd cache. */
	CALL_FOUND = 1 << 6,
	/* An io_uring operation: `number` tells it from the others in flight. */
	CALL_RING_OPERATION = 1 << 7,
	/* Set in user space, on a call whose return was lost, or came after the trace's end. */
	CALL_RESULT_LOST = 1 << 8,
	CALL_UNFINISHED = 1 << 9,
	/* A point whose parts follow each other on their CPU, whatever the task is in the midst of.
	 */
	CALL_ON_CPU = 1 << 10,
	/* A user's hook hid it as it returned, when its entry had been sent. */
	CALL_HIDDEN = 1 << 11,
};

/* Chunks follow it. */
struct call_record {
	struct record head;
	__u64 end_time;
	__s64 result;
	__s32 number;
	/* The index into its ABI's syscalls. */
	__u32 slot;
	__u64 arguments[SYSCALL_ARGUMENTS];
};

static inline __attribute__((always_inline)) int is_error(__s64 result)
{
	return result < 0 && result >= -4095;
}

/* The errors with which the kernel tells itself to restart a call. No program sees them. */
static inline __attribute__((always_inline)) int is_restart(__s64 result)
{
	return result <= -512 && result >= -516 && result != -515;
}

static inline __attribute__((always_inline)) int is_interruption(__s64 result)
{
	return result == -4 /* EINTR */ || is_restart(result);
}

enum start_flag {
	/* calltap started it. */
	START_COMMAND = 1 << 0,
	/* It ran before the trace did. */
	START_FOUND = 1 << 1,
};

enum signal_flag {
	/* It was delivered, and has no handler. */
	SIGNAL_UNHANDLED = 1 << 0,
	/* The thread's stack was sent just before, as parts of a call. */
	SIGNAL_WITH_STACK = 1 << 7,
};

struct signal_record {
	struct record head;
	union {
		__u8 bytes[SIGINFO_SIZE];
		struct {
			__s32 number, error, code, padding;
			__u32 sender_pid, sender_uid;
		};
	} info;
	/* With DETAIL_INSTRUCTION, where the task was, if that is known. Otherwise 0. */
	__u64 instruction;
};

enum exit_flag {
	/* A call that had begun will never return. */
	EXIT_IN_CALL = 1 << 0,
	/* Another thread's execve took this one's place. */
	EXIT_SUPERSEDED = 1 << 1,
	/* Not worth a line: a kernel worker, or a task that the targets do not match now. */
	EXIT_QUIET = 1 << 2,
};

struct exit_record {
	struct record head;
	/* As wait() gives it. */
	__u32 status;
	/* With EXIT_SUPERSEDED, the id that the other thread had. */
	__u32 successor;
};

struct losses {
	__u64 events;
	/* Signals and exits. */
	__u64 notices;
};

struct lost_record {
	struct record head;
	struct losses losses;
};

enum chunk_kind {
	/* Memory at the address `key`, before and after the call. */
	CHUNK_INPUT,
	CHUNK_OUTPUT,
	/* The bytes of a point's parameter number `key`. */
	CHUNK_VALUE,
	/* The name of the process `key`. */
	CHUNK_COMM,
	/* For summaries, with no bytes: the task's cgroup, and how long it was off the CPU. */
	CHUNK_CGROUP,
	CHUNK_OFF_CPU,
	/* The event's stack: see event/frames.h. User space makes it from CHUNK_REGISTERS on. */
	CHUNK_FRAMES,
	/* The SOCKET_KIND() of the fd `key`, as a __u32. */
	CHUNK_SOCKET_KIND,
	/* A struct file_details for the fd `key`, whose path is the chunk before it. */
	CHUNK_FILE_DETAILS,
	/* The name of the network interface whose index is `key`. */
	CHUNK_INTERFACE,
	/* It is empty, and the call returns to the instruction at `key`. */
	CHUNK_INSTRUCTION,
	/* The path of the fd `key`. User space makes it from the next two kinds. */
	CHUNK_PATH,
	/* The fd `key` is on a file that is new to its cache slot: a struct file_identity. */
	CHUNK_FD,
	/* The fd `key` is on the file last sent for its cache slot. */
	CHUNK_SAME_FD,
	/* Continues the chunk before it. */
	CHUNK_MORE,
	/* The user registers, as the kernel saved them. `key` is an enum stack_flag. */
	CHUNK_REGISTERS,
	/* The user stack's memory at the address `key`. */
	CHUNK_STACK,
	/* Return addresses in the kernel. For an arm64 kprobe, `key` is the link register. */
	CHUNK_KERNEL_STACK,
	/* Right after the registers, if there is any: an array of struct probed_return. */
	CHUNK_PROBED_RETURNS,
};

enum chunk_status {
	CHUNK_WHOLE,
	CHUNK_CUT,   /* a limit ended it */
	CHUNK_FAULT, /* what follows could not be read */
};

struct chunk {
	__u64 key;
	__u32 size;
	__u16 kind;
	__u16 status;
	__u8 bytes[];
};

#define CHUNK_SPACE(size) (sizeof(struct chunk) + (((size) + 7) & ~7U))

enum {
	FD_CACHE_SLOTS = 16
};

enum file_flag {
	FILE_DELETED = 1 << 0,
	/* It has no place in any directory: a pipe or a socket, say. */
	FILE_PSEUDO = 1 << 1,
};

/* The names on the way from the file up to the root follow it, each with its NUL. */
struct file_identity {
	__u64 inode;
	__u32 magic;
	__u32 flags;
};
