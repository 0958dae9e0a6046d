/* Follows the fds and interfaces in bitsets and records, if the trace is to have those details. */
#include "plan/compiler.h"
#include "wire/details.h"

static bool is_wanted(const struct context *context, uint32_t details)
{
	return context->is_captured && context->compiler->plans->limits.details & details;
}

static bool holds_meaning(const struct type *type, enum meaning meaning)
{
	if (type->kind == TYPE_INTEGER)
		return type->meaning == meaning;
	for (uint32_t i = 0; i < type->count; i++) {
		bool is_struct = type->kind == TYPE_STRUCT;

		if (!is_struct && i && type->cases[i].type == type->cases[i - 1].type)
			continue;
		if (holds_meaning(is_struct ? type->fields[i].type : type->cases[i].type, meaning))
			return true;
	}
	return type->inner && holds_meaning(type->inner, meaning);
}

static op_index emit_if_nonzero(const struct context *context, struct operand value, op_index then,
				op_index otherwise)
{
	return EMIT(*context, OP_BRANCH, LEFT(value), RIGHT(CONSTANT(0)), .next = otherwise, then,
		    then);
}

/* `counter` goes up to `end`. The caller gives the test its `less`, which is the loop's body. */
static op_index emit_test(const struct context *context, struct operand counter, struct operand end,
			  op_index done)
{
	return emit_unshared(context->compiler, &(struct op){ OP_BRANCH, LEFT(counter), RIGHT(end),
							      .next = done, .greater = done });
}

/* Starts the loop with `counter` at 0 and `end` at the lesser of `length` and `most`. */
static op_index emit_start(struct context context, const struct expression *length, uint32_t most,
			   op_index test)
{
	struct op compared = *op_at(&context, test);
	struct operand place = place_expression(&context, length);
	op_index first = EMIT(context, OP_MIN, compared.right, LEFT(place), RIGHT(CONSTANT(most)),
			      .next = test);

	first = EMIT(context, OP_ADD, compared.left, LEFT(CONSTANT(0)), RIGHT(CONSTANT(0)),
		     .next = first);
	return compile_expression(context, length, place, first);
}

op_index compile_bitset(struct context context, const struct type *type, op_index next)
{
	if (!is_wanted(&context, DETAIL_LISTED_FDS) || type->inner->meaning != MEANING_FD)
		return next;

	uint32_t word = type->alignment, word_bits = 8 * word;
	struct operand bit = REGISTER(claim_register(&context));
	struct operand end = REGISTER(claim_register(&context));
	struct operand rest = REGISTER(claim_register(&context));
	struct operand scratch = REGISTER(claim_register(&context));
	op_index test = emit_test(&context, bit, end, next);
	op_index advance =
		EMIT(context, OP_ADD, bit.base, LEFT(bit), RIGHT(CONSTANT(1)), .next = test);
	op_index skip_word = EMIT(context, OP_OR, bit.base, LEFT(bit),
				  RIGHT(CONSTANT(word_bits - 1)), .next = advance);

	/* Read from the bottom: `rest` is the bit's word, shifted so that the bit is its lowest. */
	op_index body = EMIT(context, OP_FD, LEFT(bit), .next = advance);
	body = emit_if_nonzero(&context, scratch, body, advance);
	body = EMIT(context, OP_AND, scratch.base, LEFT(rest), RIGHT(CONSTANT(1)), .next = body);
	body = emit_if_nonzero(&context, rest, body, skip_word);
	body = EMIT(context, OP_SHIFT_RIGHT, rest.base, LEFT(rest), RIGHT(scratch), .next = body);
	body = EMIT(context, OP_AND, scratch.base, LEFT(bit), RIGHT(CONSTANT(word_bits - 1)),
		    .next = body);
	body = EMIT(context, OP_LOAD, rest.base, LEFT(rest), .next = body, .width = word);
	body = EMIT(context, OP_ADD, rest.base, LEFT(context.here.operand), RIGHT(rest),
		    .next = body);
	body = EMIT(context, OP_MULTIPLY, rest.base, LEFT(rest), RIGHT(CONSTANT(word)),
		    .next = body);
	body = EMIT(context, OP_DIVIDE, rest.base, LEFT(bit), RIGHT(CONSTANT(word_bits)),
		    .next = body);
	op_at(&context, test)->less = body;
	return emit_start(context, type->length, 8 * limit_of(&context, type), test);
}

static op_index compile_each_record(struct context context, const struct type *type, op_index next)
{
	struct operand offset = REGISTER(claim_register(&context));
	struct operand end = REGISTER(claim_register(&context));
	struct operand address = REGISTER(claim_register(&context));
	struct context record = context;

	record.here = (struct location){ address, false };

	struct operand length = place_expression(&record, type->length);
	op_index test = emit_test(&context, offset, end, next);
	op_index body = EMIT(context, OP_AND, offset.base, LEFT(offset),
			     RIGHT(CONSTANT(-type->parameter)), .next = test);
	body = EMIT(context, OP_ADD, offset.base, .left = offset.base,
		    .offset = type->parameter - 1, RIGHT(length), .next = body);
	body = compile_contents(record, type->inner, body);
	/* A length that makes no sense ends the walk, and could otherwise make it endless. */
	body = EMIT(context, OP_BRANCH, LEFT(length), RIGHT(end), .next = body, body, next);
	body = emit_if_nonzero(&context, length, body, next);
	body = compile_expression(record, type->length, length, body);
	body = EMIT(context, OP_ADD, address.base, LEFT(context.here.operand), RIGHT(offset),
		    .next = body);
	op_at(&context, test)->less = body;
	return emit_start(context, context.room, limit_of(&context, type), test);
}

op_index compile_records(struct context context, const struct type *type, op_index next)
{
	if (!is_wanted(&context, DETAIL_LISTED_FDS | DETAIL_INTERFACES))
		return next;
	if (context.room && holds_meaning(type->inner, MEANING_FD))
		return compile_each_record(context, type, next);
	/* Netlink nests too deeply to look for its indexes, and nearly always has some. */
	if (is_wanted(&context, DETAIL_INTERFACES) && holds_meaning(type->inner, MEANING_INTERFACE))
		return EMIT(context, OP_INTERFACES, .next = next);
	return next;
}

op_index compile_interface(struct context context, const struct type *type, op_index next)
{
	if (!is_wanted(&context, DETAIL_INTERFACES))
		return next;

	struct operand index = place_scalar(&context);
	op_index capture = EMIT(context, OP_INTERFACES, .next = next);
	return compile_scalar(&context, type, index,
			      emit_if_nonzero(&context, index, capture, next));
}
