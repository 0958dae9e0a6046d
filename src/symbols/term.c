#include "symbols/term.h"

#include <sys/param.h>

enum {
	/* A term may share its parts, but a plan works each use out again. */
	MOST_NODES = 128
};

static int count_nodes(const struct term *term)
{
	return term ? 1 + count_nodes(term->left) + count_nodes(term->right) : 0;
}

static const struct term *bounded(const struct term *term)
{
	return count_nodes(term) <= MOST_NODES ? term : NULL;
}

const struct term *term_constant(struct arena *arena, uint64_t value)
{
	return ARENA_NEW(arena, struct term, TERM_CONSTANT, .value = value);
}

const struct term *term_load(struct arena *arena, const struct term *address, uint64_t size,
			     bool is_kernel_memory)
{
	if (!address || !size || size > sizeof(uint64_t) || !powerof2(size))
		return NULL;
	return bounded(
		ARENA_NEW(arena, struct term, TERM_LOAD, .size = size, is_kernel_memory, address));
}

const struct term *term_binary(struct arena *arena, enum opcode operation, const struct term *left,
			       const struct term *right)
{
	if (!left || !right)
		return NULL;
	if (right->kind == TERM_CONSTANT) {
		if (left->kind == TERM_CONSTANT)
			return term_constant(arena, operate(operation, left->value, right->value));
		if (!right->value && (operation == OP_ADD || operation == OP_SHIFT_RIGHT))
			return left;
		if (operation == OP_ADD && left->kind == TERM_BINARY && left->operation == OP_ADD &&
		    left->right->kind == TERM_CONSTANT)
			return term_apply(arena, OP_ADD, left->left,
					  left->right->value + right->value);
	}
	return bounded(ARENA_NEW(arena, struct term, TERM_BINARY, operation, .left = left, right));
}

const struct term *term_apply(struct arena *arena, enum opcode operation, const struct term *left,
			      uint64_t right)
{
	return term_binary(arena, operation, left, term_constant(arena, right));
}

const struct term *term_extend(struct arena *arena, const struct term *term, uint64_t bits,
			       bool is_signed)
{
	if (!term || bits >= 64 ||
	    (!is_signed && term->kind == TERM_LOAD && 8 * term->size <= bits))
		return term;

	uint64_t mask = (1ULL << bits) - 1, sign = is_signed ? mask / 2 + 1 : 0;
	term = term_apply(arena, OP_AND, term_apply(arena, OP_ADD, term, sign), mask);
	return term_apply(arena, OP_ADD, term, -sign);
}
