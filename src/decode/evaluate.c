/* Works out lengths and selectors from what was captured. */
#include <sys/param.h>

#include "decode/decoder.h"

/* Finds the integer that a name, a target or a peek stands for. `field` is left for a name. */
static bool locate(struct decoder *decoder, const struct object *here,
		   const struct expression *expression, struct object *found,
		   const struct field **field)
{
	static const struct field plain;
	uint64_t address;

	*field = &plain;
	if (expression->kind == EXPRESSION_PEEK) {
		*found = here->is_in_register ? *here : part_of(here, NULL, expression->value);
		found->type = expression->type;
		return true;
	}
	for (const struct scope *scope = decoder->scope; scope; scope = scope->outer) {
		const struct field *named = type_field(scope->fields->type, expression->name);

		if (!named)
			continue;
		*found = field_of(decoder, scope->fields, named);
		if (expression->kind == EXPRESSION_NAME) {
			*field = named;
			return true;
		}
		if (found->type->kind != TYPE_POINTER || !load_integer(found, &address))
			return false;
		*found = dereference(decoder, found, address);
		found->type = target_type(expression, named->type);
		return true;
	}
	return false;
}

static bool evaluate_fitted(struct decoder *decoder, const struct object *here,
			    const struct expression *length, uint64_t *value)
{
	const struct field *field;
	struct object found;
	uint64_t at_entry;

	if (!locate(decoder, here, length, &found, &field) || !load_field(&found, field, value))
		return false;
	if (found.side != CHUNK_OUTPUT)
		return true;
	/* Without the size of the buffer there is no telling how much the kernel wrote. */
	if (!found.before)
		return false;
	found.bytes = found.before;
	if (!load_field(&found, field, &at_entry))
		return false;
	*value = MIN(*value, at_entry);
	return true;
}

static uint32_t socket_kind(struct decoder *decoder, uint32_t fd)
{
	const struct chunk *chunk = find_chunk(decoder, CHUNK_SOCKET_KIND, fd);

	return chunk && chunk->size == sizeof(uint32_t) ? *(const uint32_t *)chunk->bytes : 0;
}

bool evaluate(struct decoder *decoder, const struct object *here,
	      const struct expression *expression, uint64_t *value)
{
	const struct field *field;
	struct object found;
	uint64_t right;

	switch (expression->kind) {
	case EXPRESSION_CONSTANT:
		*value = expression->value;
		return true;
	case EXPRESSION_RESULT:
		if (expression->left && decoder->phase != PHASE_SUCCESS)
			return evaluate(decoder, here, expression->left, value);
		*value = (uint64_t)call_of(decoder->event->record)->result;
		return decoder->phase == PHASE_SUCCESS;
	case EXPRESSION_FITTED:
		return evaluate_fitted(decoder, here, expression->left, value);
	case EXPRESSION_SHARE:
		if (!evaluate(decoder, here, expression->left, value))
			return false;
		*value = MIN(*value, decoder->shared);
		decoder->shared -= *value;
		return true;
	case EXPRESSION_SOCKET:
		if (!evaluate(decoder, here, expression->left, value))
			return false;
		*value = socket_kind(decoder, (uint32_t)*value);
		return true;
	case EXPRESSION_BINARY:
		if (!evaluate(decoder, here, expression->left, value) ||
		    !evaluate(decoder, here, expression->right, &right))
			return false;
		*value = operate(expression->operation, *value, right);
		return true;
	default:
		return locate(decoder, here, expression, &found, &field) &&
		       load_field(&found, field, value);
	}
}
