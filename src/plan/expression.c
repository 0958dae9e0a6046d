/* Compiles lengths and selectors. */
#include <uthash.h>

#include "base/memory.h"
#include "plan/compiler.h"

void compiler_fail(struct compiler *compiler, const char *reason, const struct name *name)
{
	if (!compiler->error)
		compiler->error =
			failure("the description of %s %s%s", compiler->syscall->name.text, reason,
				name ? name->text : "");
}

op_index emit_unshared(struct compiler *compiler, const struct op *op)
{
	size_t index = BUFFER_COUNT(&compiler->plans->ops, struct op);

	if (index >= MOST_OPS)
		compiler_fail(compiler, "needs more ops than a plan can have", NULL);
	BUFFER_PUSH(&compiler->plans->ops, *op);
	return (op_index)index;
}

op_index emit(struct compiler *compiler, const struct op *op)
{
	struct plans *plans = compiler->plans;
	unsigned hash;

	HASH_FNV(op, sizeof(*op), hash);

	uint16_t *recent = &plans->recent[hash % COUNT_OF(plans->recent)];
	if (!*recent || *recent >= BUFFER_COUNT(&plans->ops, struct op) ||
	    memcmp(&BUFFER_ELEMENTS(&plans->ops, struct op)[*recent], op, sizeof(*op)) != 0)
		*recent = emit_unshared(compiler, op);
	return *recent;
}

uint8_t claim_register(struct context *context)
{
	if (context->free_register < REGISTER_COUNT)
		return context->free_register++;
	compiler_fail(context->compiler, "nests too deeply", NULL);
	return REGISTER_TEMPORARY;
}

struct location field_location(struct location parent, const struct field *field)
{
	if (parent.is_in_register)
		parent.operand.base += field->offset;
	else
		parent.operand.offset += field->offset;
	return parent;
}

/* Moves `context` to the field, which it returns. */
static const struct field *find_field(struct context *context, const struct name *name)
{
	for (const struct plan_scope *scope = context->scope; scope; scope = scope->outer) {
		const struct field *field = type_field(scope->fields, name);

		if (field) {
			context->here = field_location(scope->location, field);
			return field;
		}
	}
	compiler_fail(context->compiler, "uses the unknown name ", name);
	return NULL;
}

struct operand place_scalar(struct context *context)
{
	return context->here.is_in_register ? context->here.operand
					    : REGISTER(claim_register(context));
}

op_index compile_scalar(const struct context *context, const struct type *type,
			struct operand place, op_index next)
{
	if (context->here.is_in_register)
		return next;
	if (type->size > sizeof(uint64_t) || !type->size)
		compiler_fail(context->compiler, "takes a length or selector from no integer",
			      NULL);
	return EMIT(*context, OP_LOAD, place.base, LEFT(context->here.operand), .next = next,
		    .width = type->size);
}

struct operand place_expression(struct context *context, const struct expression *expression)
{
	struct context named = *context;

	switch (expression->kind) {
	case EXPRESSION_CONSTANT:
		return CONSTANT((uint32_t)expression->value);
	case EXPRESSION_RESULT:
		if (expression->left && context->compiler->phase != PHASE_SUCCESS)
			return place_expression(context, expression->left);
		return REGISTER(REGISTER_RESULT);
	case EXPRESSION_FITTED:
		return place_expression(context, expression->left);
	case EXPRESSION_NAME:
		if (find_field(&named, expression->name) && named.here.is_in_register)
			return named.here.operand;
		break;
	default:
		break;
	}
	return REGISTER(claim_register(context));
}

static op_index compile_name(struct context context, const struct name *name, struct operand place,
			     op_index next)
{
	const struct field *field = find_field(&context, name);

	if (!field)
		return next;
	if (field->bit_size) {
		next = EMIT(context, OP_AND, place.base, LEFT(place),
			    RIGHT(CONSTANT((uint32_t)((1ULL << field->bit_size) - 1))),
			    .next = next);
		next = EMIT(context, OP_SHIFT_RIGHT, place.base, LEFT(place),
			    RIGHT(CONSTANT(field->bit_shift)), .next = next);
	}
	return compile_scalar(&context, field->type, place, next);
}

static op_index compile_target(struct context context, const struct expression *expression,
			       struct operand place, op_index next)
{
	const struct field *field = find_field(&context, expression->name);

	if (!field || field->type->kind != TYPE_POINTER) {
		compiler_fail(context.compiler, "needs a pointer in ", expression->name);
		return next;
	}

	struct context target = context;
	target.here = (struct location){ place_scalar(&context), false };
	return compile_scalar(
		&context, field->type, target.here.operand,
		compile_scalar(&target, target_type(expression, field->type), place, next));
}

static op_index compile_share(struct context context, const struct expression *wanted,
			      struct operand place, op_index next)
{
	struct operand amount = place_expression(&context, wanted), left = REGISTER(context.shared);

	if (!context.shared)
		compiler_fail(context.compiler, "uses share() outside sharing()", NULL);
	next = EMIT(context, OP_SUBTRACT, left.base, LEFT(left), RIGHT(place), .next = next);
	next = EMIT(context, OP_MIN, place.base, LEFT(amount), RIGHT(left), .next = next);
	return compile_expression(context, wanted, amount, next);
}

static op_index compile_socket_kind(struct context context, const struct expression *fd,
				    struct operand place, op_index next)
{
	struct operand number = place_expression(&context, fd);

	next = EMIT(context, OP_SOCKET_KIND, place.base, LEFT(number), .next = next);
	return compile_expression(context, fd, number, next);
}

static op_index compile_binary(struct context context, const struct expression *expression,
			       struct operand place, op_index next)
{
	struct operand left = place_expression(&context, expression->left);
	struct operand right = place_expression(&context, expression->right);

	next = EMIT(context, expression->operation, place.base, LEFT(left), RIGHT(right),
		    .next = next);
	next = compile_expression(context, expression->right, right, next);
	return compile_expression(context, expression->left, left, next);
}

op_index compile_expression(struct context context, const struct expression *expression,
			    struct operand place, op_index next)
{
	switch (expression->kind) {
	case EXPRESSION_NAME:
		return compile_name(context, expression->name, place, next);
	case EXPRESSION_TARGET:
		return compile_target(context, expression, place, next);
	case EXPRESSION_PEEK:
		context.here.operand.offset += (uint32_t)expression->value;
		return compile_scalar(&context, expression->type, place, next);
	case EXPRESSION_RESULT:
		if (expression->left && context.compiler->phase != PHASE_SUCCESS)
			return compile_expression(context, expression->left, place, next);
		return next;
	case EXPRESSION_FITTED:
		/* Copying too much is harmless: the decoder has both lengths. */
		return compile_expression(context, expression->left, place, next);
	case EXPRESSION_SHARE:
		return compile_share(context, expression->left, place, next);
	case EXPRESSION_SOCKET:
		return compile_socket_kind(context, expression->left, place, next);
	case EXPRESSION_BINARY:
		return compile_binary(context, expression, place, next);
	default:
		return next;
	}
}
