/*
 * Runs a capture plan, one step at a time. It compiles for BPF and for the host; whoever includes
 * it defines the functions that are only declared here.
 */
#pragma once

#include <stdbool.h>

#include "wire/plan.h"
#include "wire/record.h"

#define INLINE static inline __attribute__((always_inline))

#ifdef __bpf__
/* The supported machines load from any address, and clang would go byte by byte. */
#define UNALIGNED
/* In assembly, since the compiler is apt to check one copy of a value and then use another. */
#define CLAMP(variable, most) \
	__asm__ volatile("if %0 <= %1 goto +1\n%0 = %1" : "+r"(variable) : "i"(most))
#else
#define CLAMP(variable, most) ((variable) = operate(OP_MIN, variable, most))
#define UNALIGNED __attribute__((aligned(1), may_alias))
#endif
typedef __u16 UNALIGNED unaligned_u16;
typedef __u32 UNALIGNED unaligned_u32;
typedef __u64 UNALIGNED unaligned_u64;

enum {
	/* Memory is copied in pieces, so a task needs little space however much it passes. */
	PIECE_SIZE = 512,
	SEND_MARK = 704,
	WINDOW_SIZE = 64,
	SMALLEST_PAGE = 4096,
};

struct capture {
	__u32 next_op;
	__u32 chunk_kind;
	/* How much of `chunks` is in use. */
	__u32 used;
	/* Of the current op, and of the whole call. */
	__u32 copied_bytes;
	__u32 sent_bytes;
	__u8 has_faulted;
	/* For a point: an enum space, and whether a load for the next value has failed. */
	__u8 space;
	__u8 is_term_unknown;
	/* Loads come in runs from one struct, and a read of user memory is dear. */
	__u64 window_start;
	__u64 window_end;
	__u64 registers[REGISTER_COUNT];
	__u8 window[WINDOW_SIZE + sizeof(__u64)];
	struct call_record record;
	__u8 chunks[SEND_MARK + CHUNK_SPACE(PIECE_SIZE + 1)];
};

struct run {
	struct capture *capture;
	/* Whose memory to read, if not the current task's. */
	void *other_task;
	/* The SQE, if the plan is for an io_uring operation. */
	const void *submission;
	/* Whether the plan is a point's, and if so whether its program may sleep. */
	enum {
		NO_HIT,
		HIT_SLEEPABLE,
		HIT_ATOMIC
	} hit;
};

INLINE const struct op *plan_op(__u32 index);
/* Returns 0, or less. Except for a point, it may clear the rest of the first 32 bytes at `to`. */
INLINE long read_memory(const struct run *run, void *to, __u64 size, __u64 address);
/* Like strscpy, with the NUL counted. May fail where read_memory() would not. */
INLINE long read_string(const struct run *run, void *to, __u64 size, __u64 address);
INLINE long measure_string(void *string, __u64 size);
/* Sends the chunks so far, and returns whether the call may capture more. */
INLINE bool send_part(struct capture *capture);
/* The key's low half is the fd or the pid. */
INLINE void capture_fd(const struct run *run, __u64 key);
INLINE void capture_comm(const struct run *run, __u64 key);
INLINE void capture_interfaces(const struct run *run);
INLINE __u32 socket_kind(const struct run *run, __u32 fd);

/* Returns a chunk with room for a piece, or NULL. end_chunk() keeps it. */
INLINE struct chunk *begin_chunk(struct capture *capture, __u16 kind, __u64 key)
{
	if (capture->used > SEND_MARK && !send_part(capture))
		return 0;

	__u64 used = capture->used;
	CLAMP(used, SEND_MARK);

	struct chunk *chunk = (struct chunk *)(capture->chunks + used);
	chunk->key = key;
	chunk->kind = kind;
	return chunk;
}

INLINE void end_chunk(struct capture *capture, struct chunk *chunk, __u32 size, __u16 status)
{
	chunk->size = size;
	chunk->status = status;
	capture->used += CHUNK_SPACE(size);
}

INLINE __u64 rest_of_page(__u64 address)
{
	return SMALLEST_PAGE - address % SMALLEST_PAGE;
}

/* Returns how many bytes were taken, fewer than `size` at a string's end, or a negative errno. */
INLINE long read_piece(const struct run *run, __u8 *to, __u64 size, __u64 address, bool is_string)
{
	long length = is_string ? read_string(run, to, size + 1, address) : -1;

	if (length > 0)
		return length - 1;
	if (read_memory(run, to, size, address))
		return -1;
	return is_string ? measure_string(to, size + 1) - 1 : (long)size;
}

/* Returns whether the op is done. */
INLINE bool copy_piece(const struct run *run, __u64 start, __u64 total, bool is_string)
{
	struct capture *capture = run->capture;
	__u64 copied = capture->copied_bytes, address = start + copied;
	struct chunk *chunk =
		begin_chunk(capture, copied ? CHUNK_MORE : capture->chunk_kind, start);

	capture->copied_bytes = 0;
	if (!chunk)
		return true;

	/* A piece stays within a page, so all that is readable gets read. */
	__u64 size = operate(OP_MIN, total - copied, rest_of_page(address));
	CLAMP(size, PIECE_SIZE);

	long taken = read_piece(run, chunk->bytes, size, address, is_string);
	if (taken < 0) {
		capture->has_faulted = true;
		end_chunk(capture, chunk, 0, CHUNK_FAULT);
		return true;
	}

	bool has_string_ended = (__u64)taken < size, is_last = copied + size == total;
	end_chunk(capture, chunk, taken,
		  has_string_ended || (is_last && !is_string) ? CHUNK_WHOLE : CHUNK_CUT);
	if (has_string_ended || is_last)
		return true;
	capture->copied_bytes = copied + size;
	return false;
}

INLINE bool move_window(const struct run *run, __u64 address, __u32 width)
{
	struct capture *capture = run->capture;
	__u64 size = operate(OP_MAX, width, rest_of_page(address));

	CLAMP(size, WINDOW_SIZE);
	capture->window_end = 0;
	if (read_memory(run, capture->window, size, address)) {
		capture->has_faulted = true;
		return false;
	}
	capture->window_start = address;
	capture->window_end = address + size;
	return true;
}

INLINE __u64 load(const struct run *run, __u64 address, __u32 width)
{
	struct capture *capture = run->capture;

	/* Also rules out an address that would wrap around. */
	if ((__s64)address < SMALLEST_PAGE)
		return 0;
	if ((address < capture->window_start || address + width > capture->window_end) &&
	    !move_window(run, address, width))
		return 0;

	const __u8 *bytes = capture->window + (address - capture->window_start) % WINDOW_SIZE;
	if (width == sizeof(__u64))
		return *(const unaligned_u64 *)bytes;
	if (width == sizeof(__u32))
		return *(const unaligned_u32 *)bytes;
	return width == sizeof(__u16) ? *(const unaligned_u16 *)bytes : *bytes;
}

INLINE __u32 capture_socket_kind(const struct run *run, __u32 fd)
{
	__u32 kind = socket_kind(run, fd);
	struct chunk *chunk = kind ? begin_chunk(run->capture, CHUNK_SOCKET_KIND, fd) : 0;

	if (chunk) {
		*(unaligned_u32 *)chunk->bytes = kind;
		end_chunk(run->capture, chunk, sizeof(kind), CHUNK_WHOLE);
	}
	return kind;
}

INLINE __u64 key_of_id(const struct op *op, __u32 id)
{
	return op->value * KEY_OF_RESULT | id;
}

INLINE __u32 branch(const struct op *op, __u64 left, __u64 right)
{
	if (op->width == sizeof(__u32)) {
		left = (__u32)left;
		right = (__u32)right;
	}
	if (left == right)
		return op->next;
	return left < right ? op->less : op->greater;
}

/* Returns whether the plan has ended. */
INLINE bool plan_step(const struct run *run)
{
	struct capture *capture = run->capture;
	const struct op *op = plan_op(capture->next_op);
	__u64 left = capture->registers[op->left % REGISTER_COUNT] + op->offset;
	__u64 right = capture->registers[op->right % REGISTER_COUNT] + op->value;
	__u32 code = op->code, next = op->next;

	if (code == OP_FD) {
		if (!run->hit)
			capture_fd(run, key_of_id(op, left));
	} else if (code == OP_COPY || code == OP_STRING) {
		__u64 total = operate(OP_MIN, right, op->limit) * op->width;

		if (left && total && !copy_piece(run, left, total, code == OP_STRING))
			return false;
	} else if (code == OP_BRANCH) {
		next = branch(op, left, right);
	} else if (code == OP_PID) {
		if (!run->hit)
			capture_comm(run, key_of_id(op, left));
	} else if (code == OP_SOCKET_KIND && !run->hit) {
		capture->registers[op->target % REGISTER_COUNT] = capture_socket_kind(run, left);
	} else if (code == OP_INTERFACES) {
		if (!run->hit)
			capture_interfaces(run);
	} else {
		capture->registers[op->target % REGISTER_COUNT] =
			code == OP_LOAD ? load(run, left, op->width) : operate(code, left, right);
	}
	capture->next_op = next;
	return next == PLAN_END;
}

INLINE void plan_start(struct capture *capture, __u32 first_op, enum chunk_kind kind)
{
	capture->next_op = first_op;
	capture->chunk_kind = kind;
	capture->copied_bytes = 0;
	capture->window_end = 0;
}
