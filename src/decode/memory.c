/* Reads the traced task's memory, as it was captured. */
#include <byteswap.h>
#include <string.h>
#include <sys/param.h>

#include "decode/decoder.h"

const struct chunk *find_chunk(struct decoder *decoder, enum chunk_kind kind, uint64_t key)
{
	const struct chunk *start = decoder->cursors[kind], *chunk = start, *faulted = NULL;

	if (start == decoder->end_chunk || !decoder->work_left)
		return NULL;
	do {
		const struct chunk *candidate = chunk;

		spend_work(decoder, WORK_OF_SEARCH_STEP);
		chunk = next_chunk(chunk);
		if (chunk >= decoder->end_chunk)
			chunk = decoder->first_chunk;
		if (candidate->key != key || candidate->kind != kind)
			continue;
		if (candidate->status != CHUNK_FAULT) {
			decoder->cursors[kind] = chunk;
			return candidate;
		}
		/* A second try may have read more. */
		if (!faulted || candidate->size > faulted->size)
			faulted = candidate;
	} while (chunk != start);
	return faulted;
}

void fetch(struct decoder *decoder, struct object *object, enum chunk_kind side)
{
	const struct chunk *chunk = find_chunk(decoder, side, object->address);

	object->side = side;
	object->bytes = chunk ? chunk->bytes : NO_BYTES;
	object->captured = chunk ? chunk->size : 0;
	object->status = chunk ? chunk->status : CHUNK_FAULT;
	object->before = NULL;
}

bool is_written(const struct decoder *decoder, const struct type *pointer)
{
	if (decoder->phase == PHASE_ENTRY || pointer->direction == DIRECTION_IN)
		return false;
	if (pointer->direction == DIRECTION_INTERRUPTED)
		return is_interruption(call_of(decoder->event->record)->result);
	return decoder->phase == PHASE_SUCCESS || pointer->is_written_regardless;
}

struct object dereference(struct decoder *decoder, const struct object *pointer, uint64_t address)
{
	enum direction direction = pointer->type->direction;
	struct object target = {
		.type = pointer->type->inner,
		.name = pointer->name,
		.address = address,
		.shows_zero = true,
		.is_target = true,
		.has_output = pointer->type->has_output,
		.room = UNBOUNDED,
	};

	if (direction == DIRECTION_OUT || direction == DIRECTION_INTERRUPTED) {
		fetch(decoder, &target, CHUNK_OUTPUT);
		return target;
	}
	fetch(decoder, &target, CHUNK_INPUT);
	if (!is_written(decoder, pointer->type))
		return target;

	struct object at_entry = target;
	fetch(decoder, &target, CHUNK_OUTPUT);
	if (at_entry.captured >= target.captured)
		target.before = at_entry.bytes;
	return target;
}

struct object part_of(const struct object *whole, const struct type *type, uint64_t offset)
{
	uint64_t skipped = MIN(offset, whole->captured);

	return (struct object){
		.type = type,
		.address = whole->address + offset,
		.side = whole->side,
		.status = whole->status,
		.bytes = whole->bytes + skipped,
		.captured = whole->captured - skipped,
		.room = whole->room == UNBOUNDED ? UNBOUNDED
						 : whole->room - MIN(offset, whole->room),
		.before = whole->before ? whole->before + skipped : NULL,
	};
}

static uint64_t load_register(const struct decoder *decoder, uint64_t number)
{
	return number < SYSCALL_ARGUMENTS ? call_of(decoder->event->record)->arguments[number] : 0;
}

struct object field_of(const struct decoder *decoder, const struct object *whole,
		       const struct field *field)
{
	if (!whole->is_in_register) {
		struct object part = part_of(whole, field->type, field->offset);

		part.name = field->name;
		return part;
	}

	uint64_t value = load_register(decoder, field->offset);

	if (field->type->size > decoder->event->abi->layout->word_size)
		value = (uint32_t)value | load_register(decoder, field->offset + 1ULL) << 32;
	return (struct object){ field->type,	   field->name,	     value, .is_in_register = true,
				.bytes = NO_BYTES, .room = UNBOUNDED };
}

static uint64_t load_bytes(const uint8_t *bytes, uint32_t size, bool is_big_endian)
{
	uint64_t value = 0;

	switch (size) {
	case sizeof(uint64_t):
		memcpy(&value, bytes, sizeof(uint64_t));
		break;
	case sizeof(uint32_t):
		memcpy(&value, bytes, sizeof(uint32_t));
		break;
	default:
		memcpy(&value, bytes, size);
	}
	return is_big_endian ? be64toh(value) >> (64 - 8 * size) : le64toh(value);
}

static uint64_t extend(uint64_t value, unsigned bits, bool is_signed)
{
	value <<= 64 - bits;
	return is_signed ? (uint64_t)((int64_t)value >> (64 - bits)) : value >> (64 - bits);
}

bool load_integer(const struct object *object, uint64_t *value)
{
	const struct type *type = object->type;

	if (!type->size || type->size > sizeof(*value))
		return false;
	if (object->is_in_register)
		*value = object->address;
	else if (MIN(object->captured, object->room) >= type->size)
		*value = load_bytes(object->bytes, type->size, type->is_big_endian);
	else
		return false;
	*value = extend(*value, 8 * type->size, type->is_signed);
	return true;
}

bool load_field(const struct object *object, const struct field *field, uint64_t *value)
{
	if (!load_integer(object, value))
		return false;
	if (field->bit_size)
		*value =
			extend(*value >> field->bit_shift, field->bit_size, field->type->is_signed);
	return true;
}
