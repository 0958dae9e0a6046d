/* The ops that only a point's plan has. Like the rest, it compiles for BPF and for the host. */
#pragma once

#include "bpf/interpreter.h"

/* Where in a word its low `size` bytes begin. */
INLINE __u64 low_bytes_offset(__u64 size)
{
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(__u64) - size : 0;
}

INLINE __u64 load_for_point(const struct run *run, const struct op *op, __u64 address)
{
	struct capture *capture = run->capture;
	__u64 *word = (__u64 *)capture->window, size = op->width;
	bool is_for_term = op->limit != SPACE_UNCHANGED;

	if (is_for_term)
		capture->space = op->limit;
	CLAMP(size, sizeof(*word));
	*word = 0;
	if (read_memory(run, word, size, address)) {
		capture->is_term_unknown |= is_for_term;
		return 0;
	}
	return *word >> 8 * low_bytes_offset(size) % 64;
}

/* Returns whether the value is known. */
INLINE bool capture_value(struct capture *capture, const struct op *op, __u64 value)
{
	struct chunk *chunk =
		begin_chunk(capture, op->target ? CHUNK_MORE : CHUNK_VALUE, op->value);
	bool is_known = !capture->is_term_unknown;

	capture->is_term_unknown = false;
	capture->space = op->limit;
	if (!chunk)
		return false;
	*(__u64 *)chunk->bytes = value << 8 * low_bytes_offset(op->width) % 64;
	end_chunk(capture, chunk, is_known ? op->width : 0, is_known ? CHUNK_WHOLE : CHUNK_FAULT);
	return is_known;
}

/* Returns whether the plan has ended. */
INLINE bool point_step(const struct run *run)
{
	struct capture *capture = run->capture;
	const struct op *op = plan_op(capture->next_op);
	__u64 left = capture->registers[op->left % REGISTER_COUNT] + op->offset;
	__u32 next = op->next;

	if (op->code == OP_LOAD)
		capture->registers[op->target % REGISTER_COUNT] = load_for_point(run, op, left);
	else if (op->code == OP_SPACE)
		capture->space = op->limit;
	else if (op->code != OP_VALUE)
		return plan_step(run);
	else if (!capture_value(capture, op, left))
		next = op->less;
	capture->next_op = next;
	return next == PLAN_END;
}
