/*
 * The traced task's objects, as they were captured. These functions are inline: a struct that is
 * returned and at once read again stalls the CPU, on the path of every value.
 */
#pragma once

#include <string.h>
#include <sys/param.h>

#include "decode/decode.h"

/* A typed thing in the traced task, and what was captured of it. */
struct object {
	const struct type *type;
	const struct name *name;
	/* Its address, or for a register its value. */
	uint64_t address;
	bool is_in_register;
	/* Which capture `bytes` come from: CHUNK_INPUT or CHUNK_OUTPUT. */
	uint8_t side;
	/* Why there is no more than `captured`: an enum chunk_status. */
	uint8_t status;
	bool is_changed;
	bool shows_zero;
	/* A pointer led to it, and the call writes what that pointer leads to. */
	bool is_target, has_output;
	const struct name *hook;
	const uint8_t *bytes;
	uint64_t captured;
	/* How many bytes exist, where a size says so. Otherwise UNBOUNDED. */
	uint64_t room;
	/* For memory that the kernel updates: as many bytes again, as they were at entry. */
	const uint8_t *before;
};

#define UNBOUNDED UINT64_MAX
#define NO_BYTES ((const uint8_t *)"")

struct scope {
	const struct scope *outer;
	const struct object *fields;
};

struct decoder {
	const struct event *event;
	const struct limits *limits;
	struct value_sink *sink;
	const struct scope *scope;
	/* The nearest struct that has a name, or else the call. */
	const struct name *owner;
	/* The phase in which outputs were captured, or PHASE_ENTRY if none were. */
	enum phase phase;
	bool is_in_result;
	/* Within a bitset or records, where fds are named only with DETAIL_LISTED_FDS. */
	bool is_in_list;
	uint64_t work_left;
	/* What the enclosing TYPE_SHARING has left. */
	uint64_t shared;
	const struct chunk *first_chunk, *end_chunk;
	/* Chunks are mostly asked for in the order in which they were captured. */
	const struct chunk *cursors[CHUNK_PATH + 1];
};

/*
 * Pointers can lead to the same bytes again and again, and a recording chooses its own types. So
 * an event's size sets how much work it gets, far more than any real one needs.
 */
enum {
	WORK_OF_SEARCH_STEP = 1,
	/* A field, an element, or a byte of text. */
	WORK_OF_VALUE = 256,
	WORK_PER_EVENT = (32 << 10) * WORK_OF_VALUE,
	WORK_PER_BYTE = 16 * WORK_OF_VALUE,
};

/* Returns false once none is left. What remains of the event then shows as cut. */
static inline bool spend_work(struct decoder *decoder, uint64_t work)
{
	decoder->work_left -= work < decoder->work_left ? work : decoder->work_left;
	return decoder->work_left;
}

/* memory.c */
const struct chunk *find_chunk(struct decoder *decoder, enum chunk_kind kind, uint64_t key);

/* Points the object at what one side captured at its address, which may be nothing. */
static inline void fetch(struct decoder *decoder, struct object *object, enum chunk_kind side)
{
	const struct chunk *chunk = find_chunk(decoder, side, object->address);

	object->side = side;
	object->bytes = chunk ? chunk->bytes : NO_BYTES;
	object->captured = chunk ? chunk->size : 0;
	object->status = chunk ? chunk->status : CHUNK_FAULT;
	object->before = NULL;
}

/* Whether, in this view of the call, the kernel has written to where the pointer leads. */
static inline bool is_written(const struct decoder *decoder, const struct type *pointer)
{
	if (decoder->phase == PHASE_ENTRY || pointer->direction == DIRECTION_IN)
		return false;
	if (pointer->direction == DIRECTION_INTERRUPTED)
		return is_interruption(call_of(decoder->event->record)->result);
	return decoder->phase == PHASE_SUCCESS || pointer->is_written_regardless;
}

/* What `pointer`, which holds `address`, leads to in this view of the call. */
static inline struct object dereference(struct decoder *decoder, const struct object *pointer,
					uint64_t address)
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

static inline struct object part_of(const struct object *whole, const struct type *type,
				    uint64_t offset)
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

static inline uint64_t load_register(const struct decoder *decoder, uint64_t number)
{
	return number < SYSCALL_ARGUMENTS ? call_of(decoder->event->record)->arguments[number] : 0;
}

static inline struct object field_of(const struct decoder *decoder, const struct object *whole,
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

static inline uint64_t load_bytes(const uint8_t *bytes, uint32_t size, bool is_big_endian)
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

static inline uint64_t extend(uint64_t value, unsigned bits, bool is_signed)
{
	value <<= 64 - bits;
	return is_signed ? (uint64_t)((int64_t)value >> (64 - bits)) : value >> (64 - bits);
}

/* Reads an integer or a pointer, extended by its sign. Returns false if it was not captured. */
static inline bool load_integer(const struct object *object, uint64_t *value)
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

static inline bool load_field(const struct object *object, const struct field *field,
			      uint64_t *value)
{
	if (!load_integer(object, value))
		return false;
	if (field->bit_size)
		*value =
			extend(*value >> field->bit_shift, field->bit_size, field->type->is_signed);
	return true;
}

/* A value that has the object's name, for the caller to fill in. */
static inline struct value value_for(const struct decoder *decoder, const struct object *object,
				     enum value_kind kind)
{
	return (struct value){
		.kind = kind,
		.shows_zero = object->shows_zero || object->type->shows_zero,
		.is_changed = object->is_changed,
		.is_target = object->is_target,
		.has_output = object->has_output || object->type->has_output,
		.address = object->address,
		.type_name = object->hook ?: object->type->name,
		.owner = decoder->owner,
		.name = object->name,
		.type = object->type,
		.bytes = kind >= VALUE_STRUCT ? (const char *)object->bytes : NULL,
		.size = kind >= VALUE_STRUCT ? MIN(object->captured, object->room) : 0,
	};
}
