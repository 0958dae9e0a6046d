/* Strings, buffers, arrays, lists, bitsets and records. */
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "decode/decoder.h"

static uint64_t element_size(const struct type *type)
{
	return type->kind == TYPE_ARRAY || type->kind == TYPE_LIST ? type->inner->size : 1;
}

bool sequence_length(struct decoder *decoder, const struct object *object, uint64_t *length)
{
	const struct type *type = object->type;

	*length = object->room;
	if (type->kind == TYPE_BITSET)
		*length = MIN(*length, UNBOUNDED / 8) * 8;
	else
		*length /= element_size(type);
	if (!type->length || type->kind == TYPE_RECORDS)
		return true;

	uint64_t stated;
	if (!evaluate(decoder, object, type->length, &stated))
		return false;
	*length = MIN(*length, stated);
	return true;
}

static void walk_text(struct decoder *decoder, const struct object *object, uint64_t length)
{
	struct value value = value_for(decoder, object, VALUE_STRING);
	const struct type *type = object->type;
	/* What is part of a struct was captured with it, and the limit would save nothing. */
	uint64_t limit =
		type->size && type->is_name ? type->size : type_limit(type, decoder->limits);

	if (type->kind == TYPE_STRING && object->status == CHUNK_WHOLE)
		length = object->captured;
	if (type->kind == TYPE_CHARS) {
		const uint8_t *end = memchr(object->bytes, '\0', MIN(length, object->captured));

		length = end ? (uint64_t)(end - object->bytes) : length;
	}
	value.bytes = (const char *)object->bytes;
	value.size = MIN(length, MIN(object->captured, limit));
	value.is_cut = value.size < length;
	spend_work(decoder, WORK_OF_VALUE * value.size);
	decoder->sink->put(decoder->sink, &value);
}

uint64_t bytes_within_limit(const struct decoder *decoder, const struct object *object)
{
	return MIN(object->captured, type_limit(object->type, decoder->limits));
}

/* Each of these returns whether it has shown all that there is. */

static bool walk_elements(struct decoder *decoder, const struct object *object, uint64_t length)
{
	const struct type *type = object->type;
	uint64_t size = element_size(type), limit = type_limit(type, decoder->limits), pointer;

	for (uint64_t index = 0; index < length; index++) {
		struct object element = part_of(object, type->inner, index * size);

		if (element.captured < size)
			return false;
		if (type->kind == TYPE_LIST && load_integer(&element, &pointer) && !pointer)
			return true;
		if (index == limit || !spend_work(decoder, WORK_OF_VALUE))
			return false;
		element.shows_zero = true;
		walk(decoder, &element);
	}
	return true;
}

static bool walk_records(struct decoder *decoder, const struct object *object)
{
	const struct type *type = object->type;
	struct object shown = *object;
	uint64_t offset = 0, length;

	shown.captured = bytes_within_limit(decoder, object);
	while (offset < object->room) {
		struct object record = part_of(&shown, type->inner, offset);

		/* A length that makes no sense ends the walk, as it does in the kernel. */
		if (!evaluate(decoder, &record, type->length, &length) || !length ||
		    length > record.room || !record.captured || !spend_work(decoder, WORK_OF_VALUE))
			return false;
		record.room = length;
		record.captured = MIN(record.captured, length);
		record.shows_zero = true;
		walk(decoder, &record);
		offset += round_up(length, type->parameter);
	}
	return true;
}

static bool is_bit_set(const struct object *object, uint64_t bit)
{
	uint64_t byte = bit / 8;

	if (object->type->is_big_endian)
		byte ^= object->type->alignment - 1;
	return object->bytes[byte] >> bit % 8 & 1;
}

static void walk_bitset(struct decoder *decoder, const struct object *object, uint64_t length)
{
	const struct type *type = object->type;
	struct value value = value_for(decoder, object, VALUE_ARRAY);
	struct object member = { type->inner, .shows_zero = true };
	uint64_t bits = MIN(length, bytes_within_limit(decoder, object) / type->alignment *
					    type->alignment * 8);
	uint64_t set_bits = 0;

	for (uint64_t bit = 0; bit < bits; bit++)
		set_bits += is_bit_set(object, bit);
	spend_work(decoder, WORK_OF_VALUE * bits);
	/* Only a set of named things has a known whole to take the complement from. */
	value.is_complement = decoder->sink->takes_complements &&
			      type->inner->meaning == MEANING_ENUM && set_bits >= 2 * length / 3 &&
			      length;
	decoder->sink->put(decoder->sink, &value);
	for (uint64_t bit = 0; bit < bits; bit++)
		if (is_bit_set(object, bit) != value.is_complement)
			put_integer(decoder, &member, bit + type->parameter);
	value.is_cut = bits < length;
	decoder->sink->close(decoder->sink, &value);
}

void walk_sequence(struct decoder *decoder, const struct object *object)
{
	enum type_kind kind = object->type->kind;
	bool was_in_list = decoder->is_in_list;
	uint64_t length;

	decoder->is_in_list |= kind == TYPE_BITSET || kind == TYPE_RECORDS;
	if (!sequence_length(decoder, object, &length) ||
	    (length && type_limit(object->type, decoder->limits) && object->status == CHUNK_FAULT &&
	     object->captured < element_size(object->type))) {
		put_address(decoder, object, object->address);
	} else if (kind <= TYPE_CHARS) {
		walk_text(decoder, object, length);
	} else if (kind == TYPE_BITSET) {
		walk_bitset(decoder, object, length);
	} else {
		struct value value = value_for(decoder, object, VALUE_ARRAY);

		decoder->sink->put(decoder->sink, &value);
		value.is_cut = kind == TYPE_RECORDS ? !walk_records(decoder, object)
						    : !walk_elements(decoder, object, length);
		if (value.is_cut && kind == TYPE_ARRAY && object->status == CHUNK_FAULT)
			value.number = object->address + object->captured -
				       object->captured % element_size(object->type);
		decoder->sink->close(decoder->sink, &value);
	}
	decoder->is_in_list = was_in_list;
}
