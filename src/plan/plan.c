/* Walks a type, and compiles the copies that one phase of a call needs. */
#include <sys/param.h>

#include "base/memory.h"
#include "plan/compiler.h"

/* Copies the object itself. */
static compile_function compile_copy;

struct op *op_at(const struct context *context, op_index index)
{
	return &BUFFER_ELEMENTS(&context->compiler->plans->ops, struct op)[index];
}

uint32_t limit_of(const struct context *context, const struct type *sequence)
{
	return type_limit(sequence, &context->compiler->plans->limits);
}

static uint32_t element_size(const struct type *sequence)
{
	return sequence->kind == TYPE_ARRAY ? sequence->inner->size : 1;
}

/* How far from its start the decoder may look. */
static uint64_t most_bytes(struct context context, const struct type *type)
{
	uint64_t most = type->size;

	switch (type->kind) {
	case TYPE_STRUCT:
		for (uint32_t i = 0; i < type->count; i++)
			most = MAX(most, type->fields[i].offset +
						 most_bytes(context, type->fields[i].type));
		return most;
	case TYPE_SWITCH:
		for (uint32_t i = 0; i < type->count; i++)
			most = MAX(most, most_bytes(context, type->cases[i].type));
		return MAX(most, most_bytes(context, type->inner));
	case TYPE_SIZED:
		context.is_sized = true;
		return type->length->kind == EXPRESSION_CONSTANT ? most
								 : most_bytes(context, type->inner);
	case TYPE_SHARING:
	case TYPE_HOOK:
		return most_bytes(context, type->inner);
	case TYPE_BYTES:
	case TYPE_CHARS:
	case TYPE_ARRAY:
	case TYPE_BITSET:
	case TYPE_RECORDS:
		/* With no size to bound it, a counted field gets a copy of its own. */
		if (most || !context.is_sized)
			return most;
		return (uint64_t)limit_of(&context, type) * element_size(type);
	default:
		return most;
	}
}

static op_index emit_copy(struct context context, const struct expression *count, uint64_t limit,
			  uint32_t width, op_index next)
{
	struct operand place = place_expression(&context, count);

	next = EMIT(context, OP_COPY, LEFT(context.here.operand), RIGHT(place), .next = next,
		    .width = width, .limit = MIN(limit, UINT32_MAX));
	return compile_expression(context, count, place, next);
}

static op_index compile_bitset_copy(struct context context, const struct type *type, op_index next)
{
	uint32_t word = type->alignment;
	struct expression slack = { EXPRESSION_CONSTANT, .value = 8 * word - 1 };
	struct expression word_bits = { EXPRESSION_CONSTANT, .value = 8 * (uint64_t)word };
	struct expression padded = { EXPRESSION_BINARY, OP_ADD, .left = type->length, &slack };
	struct expression words = { EXPRESSION_BINARY, OP_DIVIDE, .left = &padded, &word_bits };

	return emit_copy(context, &words, limit_of(&context, type) / word, word, next);
}

struct target {
	uint32_t value;
	op_index op;
};

static op_index emit_search(const struct context *context, struct operand selector,
			    const struct target *targets, uint32_t count, op_index otherwise)
{
	uint32_t middle = count / 2;

	if (!count)
		return otherwise;

	op_index less = emit_search(context, selector, targets, middle, otherwise);
	op_index greater =
		emit_search(context, selector, targets + middle + 1, count - middle - 1, otherwise);
	return EMIT(*context, OP_BRANCH, LEFT(selector), RIGHT(CONSTANT(targets[middle].value)),
		    .next = targets[middle].op, less, greater, .width = sizeof(uint32_t));
}

static op_index compile_switch(struct context context, const struct type *type,
			       compile_function *compile, op_index next)
{
	AUTO_FREE struct target *targets = allocate(type->count * sizeof(*targets));
	AUTO_FREE op_index *ops = allocate(type->count * sizeof(*ops));
	op_index otherwise = compile(context, type->inner, next);
	uint32_t count = 0;

	for (uint32_t i = 0; i < type->count; i++) {
		uint32_t twin = i;

		/* Cases of one type share its ops, as loops cannot be shared afterwards. */
		while (twin && type->cases[twin - 1].type != type->cases[i].type)
			twin--;
		ops[i] = twin ? ops[twin - 1] : compile(context, type->cases[i].type, next);
		if (ops[i] != otherwise)
			targets[count++] = (struct target){ type->cases[i].value, ops[i] };
	}

	struct operand selector = place_expression(&context, type->selector);
	if (!count)
		return otherwise;
	return compile_expression(context, type->selector, selector,
				  emit_search(&context, selector, targets, count, otherwise));
}

static op_index compile_copy(struct context context, const struct type *type, op_index next)
{
	switch (type->kind) {
	case TYPE_NONE:
	case TYPE_LIST: /* copied once its end is known */
		return next;
	case TYPE_STRING:
		/* One more byte tells a string that fits from one that is cut. */
		return EMIT(context, OP_STRING, LEFT(context.here.operand),
			    RIGHT(CONSTANT(UINT32_MAX)), .next = next, .width = 1,
			    .limit = limit_of(&context, type) + 1);
	case TYPE_SHARING:
	case TYPE_HOOK:
		return compile_copy(context, type->inner, next);
	case TYPE_SWITCH:
		return compile_switch(context, type, compile_copy, next);
	case TYPE_SIZED:
		return emit_copy(context, type->length, most_bytes(context, type), 1, next);
	default:
		break;
	}
	if (!type_is_counted(type)) {
		struct expression size = { EXPRESSION_CONSTANT,
					   .value = most_bytes(context, type) };

		return emit_copy(context, &size, size.value, 1, next);
	}
	if (type->kind == TYPE_BITSET)
		return compile_bitset_copy(context, type, next);
	return emit_copy(context, type->length, limit_of(&context, type), element_size(type), next);
}

static bool is_copied_in(enum phase phase, const struct type *pointer)
{
	enum direction direction = pointer->direction;

	switch (phase) {
	case PHASE_ENTRY:
		return direction != DIRECTION_OUT && direction != DIRECTION_INTERRUPTED;
	case PHASE_SUCCESS:
		return direction != DIRECTION_IN && direction != DIRECTION_INTERRUPTED;
	case PHASE_FAILURE:
		return direction == DIRECTION_INTERRUPTED || pointer->is_written_regardless;
	default:
		return direction == DIRECTION_IN;
	}
}

static bool is_for_inputs(enum phase phase)
{
	return phase == PHASE_ENTRY || phase == PHASE_RETRY;
}

static op_index compile_pointer(struct context context, const struct type *type, op_index next)
{
	enum phase phase = context.compiler->phase;
	bool is_input = is_copied_in(PHASE_ENTRY, type);
	bool is_copied = is_copied_in(phase, type);
	struct operand address = place_scalar(&context);
	struct context target = context;
	op_index first = next;

	target.here = (struct location){ address, false };
	target.is_copied = is_copied;
	target.is_captured = is_copied && is_input == is_for_inputs(phase);
	target.is_sized = false;
	target.room = NULL;
	if (is_for_inputs(phase) ? is_input : is_copied || (is_input && type->inner->has_output))
		first = compile_contents(target, type->inner, next);
	if (first != next)
		first = EMIT(context, OP_BRANCH, LEFT(address), RIGHT(CONSTANT(0)), .next = next,
			     first, first);
	if (is_copied)
		first = compile_copy(target, type->inner, first);
	return first == next ? next : compile_scalar(&context, type, address, first);
}

static op_index compile_struct(struct context context, const struct type *type, op_index next)
{
	struct plan_scope scope = { context.scope, type, context.here };
	bool is_captured = context.is_captured;

	context.scope = &scope;
	for (uint32_t i = type->count; i-- > 0;) {
		const struct field *field = &type->fields[i];

		if (field->is_result && context.compiler->phase != PHASE_SUCCESS)
			continue;
		/* The entry skipped a result, so this is the first sight of its fds and pids. */
		context.is_captured = is_captured || (field->is_result && context.is_copied);
		context.here = field_location(scope.location, field);
		next = compile_contents(context, field->type, next);
		if (context.is_copied && !context.is_sized && type_is_counted(field->type))
			next = compile_copy(context, field->type, next);
	}
	return next;
}

/* `cursor` goes from a sequence's `start` to its `end`. */
struct loop {
	struct operand start, cursor, end;
	struct context element;
	op_index test, advance;
};

static struct loop begin_loop(struct context *context, const struct type *element, op_index done)
{
	struct loop loop = { .start = context->here.operand };

	loop.cursor = REGISTER(claim_register(context));
	loop.end = REGISTER(claim_register(context));
	loop.element = *context;
	loop.element.here = (struct location){ loop.cursor, false };
	loop.test = emit_unshared(context->compiler,
				  &(struct op){ OP_BRANCH, LEFT(loop.cursor), RIGHT(loop.end),
						.next = done, .greater = done });
	loop.advance = EMIT(*context, OP_ADD, loop.cursor.base, LEFT(loop.cursor),
			    RIGHT(CONSTANT(element->size)), .next = loop.test);
	return loop;
}

/* `bytes` is the length of the sequence. */
static op_index end_loop(const struct loop *loop, op_index body, struct operand bytes)
{
	op_at(&loop->element, loop->test)->less = body;

	op_index first = EMIT(loop->element, OP_ADD, loop->end.base, LEFT(loop->start),
			      RIGHT(bytes), .next = loop->test);
	return EMIT(loop->element, OP_ADD, loop->cursor.base, LEFT(loop->start), RIGHT(CONSTANT(0)),
		    .next = first);
}

static op_index compile_array(struct context context, const struct type *type, op_index next)
{
	struct buffer *ops = &context.compiler->plans->ops;
	size_t size_before = ops->size;

	if (!type->length)
		return next;

	struct operand count = place_expression(&context, type->length);
	struct loop loop = begin_loop(&context, type->inner, next);
	op_index first = compile_contents(loop.element, type->inner, loop.advance);

	if (first == loop.advance) {
		ops->size = size_before;
		return next;
	}
	first = end_loop(&loop, first, loop.end);
	first = EMIT(context, OP_MULTIPLY, loop.end.base, LEFT(loop.end),
		     RIGHT(CONSTANT(type->inner->size)), .next = first);
	first = EMIT(context, OP_MIN, loop.end.base, LEFT(count),
		     RIGHT(CONSTANT(limit_of(&context, type))), .next = first);
	return compile_expression(context, type->length, count, first);
}

static op_index compile_list(struct context context, const struct type *type, op_index next)
{
	uint32_t word = type->inner->size;
	struct operand scratch = REGISTER(claim_register(&context));

	if (!context.is_captured)
		return next;

	/* The pointers are copied last, with the one after them, which tells if the list is cut. */
	op_index copy = EMIT(context, OP_COPY, LEFT(context.here.operand), .right = scratch.base,
			     .value = word, .next = next, .width = 1, .limit = UINT32_MAX);
	op_index measure = emit_unshared(context.compiler,
					 &(struct op){ OP_SUBTRACT, scratch.base,
						       RIGHT(context.here.operand), .next = copy });
	struct loop loop = begin_loop(&context, type->inner, measure);
	struct context loaded = loop.element;

	op_at(&context, measure)->left = loop.cursor.base;
	loaded.here = (struct location){ scratch, true };

	op_index body = compile_contents(loaded, type->inner, loop.advance);
	body = EMIT(context, OP_BRANCH, LEFT(scratch), RIGHT(CONSTANT(0)), .next = measure, body,
		    body);
	body = compile_scalar(&loop.element, type->inner, scratch, body);
	return end_loop(&loop, body, CONSTANT(limit_of(&context, type) * word));
}

static op_index compile_integer(struct context context, const struct type *type, op_index next)
{
	if (type->meaning == MEANING_INTERFACE)
		return compile_interface(context, type, next);
	if (!context.is_captured || (type->meaning != MEANING_FD && type->meaning != MEANING_PID))
		return next;

	struct operand number = place_scalar(&context);
	bool is_result = number.base == REGISTER_RESULT;

	if (is_result && !(context.compiler->plans->limits.details & result_detail(type)))
		return next;
	next = EMIT(context, type->meaning == MEANING_FD ? OP_FD : OP_PID, LEFT(number),
		    .value = is_result, .next = next);
	return compile_scalar(&context, type, number, next);
}

static op_index compile_sharing(struct context context, const struct type *type, op_index next)
{
	context.shared = claim_register(&context);

	op_index first = compile_contents(context, type->inner, next);
	if (is_for_inputs(context.compiler->phase) || first == next)
		return first;

	struct operand total = place_expression(&context, type->length);
	first = EMIT(context, OP_ADD, context.shared, LEFT(total), RIGHT(CONSTANT(0)),
		     .next = first);
	return compile_expression(context, type->length, total, first);
}

op_index compile_contents(struct context context, const struct type *type, op_index next)
{
	switch (type->kind) {
	case TYPE_INTEGER:
		return compile_integer(context, type, next);
	case TYPE_POINTER:
		return compile_pointer(context, type, next);
	case TYPE_STRUCT:
		return compile_struct(context, type, next);
	case TYPE_ARRAY:
		return compile_array(context, type, next);
	case TYPE_LIST:
		return compile_list(context, type, next);
	case TYPE_SHARING:
		return compile_sharing(context, type, next);
	case TYPE_SWITCH:
		return compile_switch(context, type, compile_contents, next);
	case TYPE_SIZED:
		context.is_sized = true;
		context.room = type->length;
		return compile_contents(context, type->inner, next);
	case TYPE_BITSET:
		return compile_bitset(context, type, next);
	case TYPE_RECORDS:
		return compile_records(context, type, next);
	case TYPE_HOOK:
		return compile_contents(context, type->inner, next);
	default:
		return next;
	}
}

static op_index compile_result(struct context context, const struct syscall *syscall)
{
	struct plan_scope parameters = { NULL, syscall->parameters, context.here };

	if (context.compiler->phase != PHASE_SUCCESS)
		return PLAN_END;
	context.scope = &parameters;
	context.here.operand = REGISTER(REGISTER_RESULT);
	context.is_captured = true;
	return compile_contents(context, syscall->result, PLAN_END);
}

void plans_init(struct plans *plans, const struct limits *limits)
{
	struct op unused = { 0 };

	*plans = (struct plans){ .limits = *limits };
	BUFFER_PUSH(&plans->ops, unused);
}

void plans_deinit(struct plans *plans)
{
	buffer_deinit(&plans->ops);
}

struct error *plans_add_syscall(struct plans *plans, const struct syscall *syscall,
				uint16_t first_ops[PHASE_COUNT])
{
	struct compiler compiler = { plans, syscall, .error = NULL };

	for (compiler.phase = 0; compiler.phase < PHASE_COUNT; compiler.phase++) {
		struct context context = {
			.compiler = &compiler,
			.here = { REGISTER(REGISTER_ARGUMENT), .is_in_register = true },
			.free_register = REGISTER_TEMPORARY,
			.is_captured = is_for_inputs(compiler.phase),
		};

		first_ops[compiler.phase] = compile_struct(context, syscall->parameters,
							   compile_result(context, syscall));
	}
	return compiler.error;
}
