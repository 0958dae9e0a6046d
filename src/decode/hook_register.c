/* Structs that a call takes in a register. */
#include "decode/hooks.h"

/* Decodes the register as its bytes would lie in memory: a union, or a number in network order. */
void hook_by_value(struct decoder *decoder, const struct object *object)
{
	bool is_big_endian = decoder->event->abi->layout->is_big_endian;
	uint32_t size = object->type->size;
	struct object stored = *object;
	uint8_t bytes[sizeof(uint64_t)];

	if (object->is_in_register && size <= sizeof(bytes)) {
		for (uint32_t i = 0; i < size; i++)
			bytes[is_big_endian ? size - 1 - i : i] =
				(uint8_t)(object->address >> 8 * i);
		stored.is_in_register = false;
		stored.bytes = bytes;
		stored.captured = stored.room = size;
	}
	walk(decoder, &stored);
}

/* Deals an integer's bits to a struct's bit-fields, from the highest down on every ABI. */
void hook_bit_fields(struct decoder *decoder, const struct object *object)
{
	const struct type *type = object->type;
	struct value value = value_for(decoder, object, VALUE_STRUCT);
	uint8_t shift = (uint8_t)(8 * type->size);

	decoder->sink->put(decoder->sink, &value);
	for (uint32_t i = 0; i < type->count; i++) {
		struct field field = type->fields[i];
		struct object part = *object;
		uint64_t number;

		shift -= field.bit_size;
		field.bit_shift = shift;
		part.type = field.type;
		part.name = field.name;
		part.shows_zero = false;
		if (load_field(&part, &field, &number))
			put_integer(decoder, &part, number);
	}
	decoder->sink->close(decoder->sink, &value);
}

/* A value that means nothing to this call, but that strace's format has a place for. */
void hook_unused(struct decoder *decoder, const struct object *object)
{
	struct object inner = *object;

	inner.hook = NULL;
	if (decoder->sink->takes_unused)
		walk(decoder, &inner);
}
