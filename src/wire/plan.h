/* Capture plans: small programs that tell BPF which of a task's memory to copy. */
#pragma once

#include <linux/types.h>

enum plan_register {
	REGISTER_ARGUMENT = 0, /* the first of six */
	REGISTER_CONTEXT = 0,  /* for a point: the address that its terms start from */
	REGISTER_RESULT = 6,
	REGISTER_ZERO,
	REGISTER_TEMPORARY, /* and all that follow */
	REGISTER_COUNT = 32,
};

/* Below, LEFT is the register `left` plus `offset`, and RIGHT the register `right` plus `value`. */
enum opcode {
	/* target = LEFT op RIGHT */
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_AND,
	OP_OR,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_MIN,
	OP_MAX,
	/* target = the `width` bytes at LEFT, or 0 if they cannot be read */
	OP_LOAD,
	/* Goes to `less`, `next` or `greater` as LEFT compares to RIGHT, in `width` bytes. */
	OP_BRANCH,
	/* Captures min(RIGHT, limit) elements of `width` bytes at LEFT. */
	OP_COPY,
	/* The same, but a NUL ends it. */
	OP_STRING,
	/* Captures what the fd LEFT refers to. If `value` is 1, the key has KEY_OF_RESULT. */
	OP_FD,
	/* The same for the name of the process LEFT. */
	OP_PID,
	/* target = the SOCKET_KIND() of the fd LEFT, which is also captured, or 0 */
	OP_SOCKET_KIND,
	/* Captures the names of the task's network interfaces. */
	OP_INTERFACES,
	/*
	 * For points. Captures the low `width` bytes of LEFT as the parameter `value`, or with a
	 * `target` as more of it. Goes to `less` if a load has failed. Acts as OP_SPACE too.
	 */
	OP_VALUE,
	/* Memory is in the enum space `limit` from here on. A point's OP_LOAD can say that too. */
	OP_SPACE,
};

enum space {
	SPACE_UNCHANGED,
	SPACE_USER,
	SPACE_KERNEL
};

/* Ops are numbered from 1: a successor of PLAN_END ends the plan. */
enum {
	PLAN_END = 0,
	MOST_OPS = 1 << 15
};

struct op {
	__u8 code;
	__u8 target;
	__u8 left;
	__u8 right;
	__u16 next;
	__u16 less;
	__u16 greater;
	__u16 width;
	__u32 offset;
	__u32 value;
	__u32 limit;
};

enum phase {
	PHASE_ENTRY,
	PHASE_SUCCESS,
	PHASE_FAILURE,
	/* At exit, the inputs again, where a page was not yet faulted in at entry. */
	PHASE_RETRY,
	PHASE_COUNT,
};

static inline __attribute__((always_inline)) __u64 operate(__u8 code, __u64 left, __u64 right)
{
	switch (code) {
	case OP_ADD:
		return left + right;
	case OP_SUBTRACT:
		return left - right;
	case OP_MULTIPLY:
		return left * right;
	case OP_DIVIDE:
		return right ? left / right : 0;
	case OP_AND:
		return left & right;
	case OP_OR:
		return left | right;
	case OP_SHIFT_LEFT:
		return left << (right & 63);
	case OP_SHIFT_RIGHT:
		return left >> (right & 63);
	case OP_MIN:
		return left < right ? left : right;
	default:
		return left > right ? left : right;
	}
}
