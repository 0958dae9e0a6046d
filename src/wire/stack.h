/* What BPF sends so that a stack can be unwound after its process is gone. */
#pragma once

#include <stdbool.h>

#include "wire/record.h"

enum stack_method {
	STACK_NONE,
	STACK_FRAME_POINTERS,
	STACK_DWARF,
};

struct stack_settings {
	__u8 method;
	bool has_kernel_frames_in_calls;
	__u8 page_shift;
	__u32 most_frames;
	__u32 most_bytes;
};

enum stack_flag {
	/* The process's mappings could not be sent, so those that user space has may be stale. */
	STACK_UNMAPPED = 1 << 0,
};

/* Places among the words with which the kernel's struct pt_regs starts. */
enum {
#if defined(__x86_64__) || defined(__TARGET_ARCH_x86_64)
	SAVED_FP = 4,
	SAVED_PC = 16,
	SAVED_MODE = 17,
	SAVED_SP = 19,
	SAVED_WORDS = 20,
#elif defined(__aarch64__) || defined(__TARGET_ARCH_aarch64)
	SAVED_FP = 29,
	SAVED_SP = 31,
	SAVED_PC = 32,
	SAVED_MODE = 33,
	SAVED_WORDS = 34,
#else
	SAVED_MODE = 1,
	SAVED_PC = 2,
	SAVED_SP = 18,
	/* s390x chains its frames from the stack pointer. */
	SAVED_FP = SAVED_SP,
	SAVED_WORDS = 19,
#endif
};

static inline __attribute__((always_inline)) int runs_32_bit_code(const __u64 *saved)
{
#if defined(__x86_64__) || defined(__TARGET_ARCH_x86_64)
	return (__u16)saved[SAVED_MODE] == 0x23; /* __USER32_CS */
#elif defined(__aarch64__) || defined(__TARGET_ARCH_aarch64)
	return saved[SAVED_MODE] >> 4 & 1; /* PSR_MODE32_BIT */
#else
	return !(saved[SAVED_MODE] >> 32 & 1); /* PSW_MASK_EA */
#endif
}

/* A return address that a probe has taken off the stack, and the stack pointer at that moment. */
struct probed_return {
	__u64 sp;
	__u64 address;
};

enum {
	/* The kernel remembers having described one process in each slot, by its pid. */
	PROCESS_SLOTS = 4096,
	FILE_SLOTS = 4096,
	/* The id of the vDSO. That of a file is odd. */
	VDSO_ID = 2,
	FILE_NAME_SIZE = 256,
};

/* What user space has been told. Two that share a slot only get described more often. */
struct described {
	struct process_slot {
		__u64 described_signature;
		__u32 changes;
		__u32 code_pages;
	} processes[PROCESS_SLOTS];
	__u64 files[FILE_SLOTS];
};

/*
 * Before the first stack after a process's code has changed, each of its executable mappings is
 * sent. Then one whose `end` is 0 says that those not sent since the time `start` are gone.
 */
struct mapping_record {
	struct record head;
	__u64 start, end;
	__u64 page_offset;
	__u64 file_id;
};

/* Tells a file from one that has taken its place, and from itself after a write. */
struct file_version {
	__u64 inode;
	__u64 size;
	__u64 modified_seconds;
	__u32 modified_nanoseconds;
	__u32 device;
};

/*
 * A file is described before its first mapping, by one record for each name on its way up to the
 * root, and then on its way up to the root of its filesystem. An empty name ends each way.
 */
struct file_record {
	struct record head;
	__u64 id;
	struct file_version version;
	__u64 index;
	char name[FILE_NAME_SIZE];
};
