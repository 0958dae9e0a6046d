/* Compiles the plan that fetches a point's parameters at one site. */
#include "plan/compiler.h"

static enum space space_of(bool is_kernel_memory)
{
	return is_kernel_memory ? SPACE_KERNEL : SPACE_USER;
}

/* Whether an op can take the term as it stands, with none before it. */
static bool is_operand(const struct term *term, struct operand *operand)
{
	if (term->kind == TERM_CONTEXT)
		*operand = REGISTER(REGISTER_CONTEXT);
	else if (term->kind == TERM_CONSTANT && term->value <= UINT32_MAX)
		*operand = CONSTANT((uint32_t)term->value);
	else
		return term->kind == TERM_BINARY && term->operation == OP_ADD &&
		       term->right->kind == TERM_CONSTANT && is_operand(term->left, operand) &&
		       !__builtin_add_overflow(operand->offset, term->right->value,
					       &operand->offset);
	return true;
}

/* A term that needs ops is worked out in `spare`. */
static struct operand place_term(const struct term *term, uint8_t spare)
{
	struct operand operand;

	return is_operand(term, &operand) ? operand : REGISTER(spare);
}

static op_index compile_wide_constant(struct context context, uint64_t value, uint8_t target,
				      op_index next)
{
	if (-value <= UINT32_MAX)
		return EMIT(context, OP_SUBTRACT, target, LEFT(CONSTANT(0)),
			    RIGHT(CONSTANT((uint32_t)-value)), .next = next);
	next = EMIT(context, OP_OR, target, LEFT(REGISTER(target)),
		    RIGHT(CONSTANT((uint32_t)value)), .next = next);
	return EMIT(context, OP_SHIFT_LEFT, target, LEFT(CONSTANT((uint32_t)(value >> 32))),
		    RIGHT(CONSTANT(32)), .next = next);
}

static op_index compile_term(struct context context, const struct term *term, uint8_t target,
			     op_index next)
{
	struct operand unused;

	if (is_operand(term, &unused))
		return next;
	if (term->kind == TERM_CONSTANT)
		return compile_wide_constant(context, term->value, target, next);

	struct operand left = place_term(term->left, target);
	if (term->kind == TERM_LOAD) {
		next = EMIT(context, OP_LOAD, target, LEFT(left), .next = next, .width = term->size,
			    .limit = space_of(term->is_kernel_memory));
	} else {
		struct context inner = context;
		uint8_t spare = claim_register(&inner);

		next = EMIT(context, term->operation, target, LEFT(left),
			    RIGHT(place_term(term->right, spare)), .next = next);
		next = compile_term(inner, term->right, spare, next);
	}
	return compile_term(context, term->left, target, next);
}

/* The pointer that is exactly the piece at `offset` of an object, or NULL. */
static const struct type *pointer_at(const struct type *type, uint32_t offset,
				     const struct piece *piece)
{
	if (type->kind == TYPE_POINTER)
		return !offset && type->size == piece->size ? type : NULL;
	if (type->kind == TYPE_ARRAY && type->inner->size)
		return pointer_at(type->inner, offset % type->inner->size, piece);
	for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
		const struct field *field = &type->fields[i];
		const struct type *found =
			offset - field->offset < field->type->size
				? pointer_at(field->type, offset - field->offset, piece)
				: NULL;

		if (found)
			return found;
	}
	return NULL;
}

/* Follows the pointers among the pieces. The last piece is still in `target`. */
static op_index compile_targets(struct context context, const struct type *type,
				const struct fetch *fetch, uint8_t target, op_index next)
{
	uint32_t offset = 0;

	for (uint32_t i = 0; i < fetch->count; offset += fetch->pieces[i++].size) {
		const struct piece *piece = &fetch->pieces[i];
		const struct type *pointer = pointer_at(type, offset, piece);

		if (!pointer)
			continue;
		context.here = (struct location){ place_term(piece->term, target), true };
		next = compile_contents(context, pointer, next);
		if (i == fetch->count - 1)
			break;
		next = EMIT(context, OP_SPACE, .next = next,
			    .limit = space_of(fetch->is_kernel_memory));
		next = compile_term(context, piece->term, target, next);
	}
	return next;
}

static op_index compile_parameter(struct context context, const struct site *site, uint32_t index,
				  op_index next)
{
	const struct fetch *fetch = &site->fetches[index];
	uint8_t target = claim_register(&context);
	op_index first = compile_targets(context, site->point.parameters->fields[index].type, fetch,
					 target, next);

	for (uint32_t i = fetch->count; i-- > 0;) {
		const struct piece *piece = &fetch->pieces[i];

		first = EMIT(context, OP_VALUE, i > 0, LEFT(place_term(piece->term, target)),
			     .next = first, .less = next, .width = piece->size, .value = index,
			     .limit = space_of(fetch->is_kernel_memory));
		first = compile_term(context, piece->term, target, first);
	}
	return first;
}

struct error *plans_add_site(struct plans *plans, const struct site *site, uint16_t *first_op)
{
	struct compiler compiler = { plans, &(struct syscall){ site->point.name }, PHASE_ENTRY };
	struct context context = { &compiler, .free_register = REGISTER_TEMPORARY };

	*first_op = PLAN_END;
	for (uint32_t index = site->fetches ? site->point.parameters->count : 0; index-- > 0;)
		*first_op = compile_parameter(context, site, index, *first_op);
	if (!compiler.error)
		return NULL;
	error_destroy(compiler.error);
	return failure(
		"cannot fetch the arguments of %s: %s", site->point.name.text,
		BUFFER_COUNT(&plans->ops, struct op) >= MOST_OPS
			? "all probes together fetch too much; name fewer, or fewer arguments"
			: "one of them nests too deeply; name its members instead");
}
