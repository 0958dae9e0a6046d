#include "symbols/storage.h"

#include <sys/param.h>

#include "symbols/c_type.h"

struct storage storage_of_parts(struct arena *arena, const struct part *parts, size_t count)
{
	struct part *copies = arena_copy(arena, parts, count * sizeof(*parts));

	for (struct part *part = copies; part < copies + count; part++)
		if (!part->term || (part->kind == PART_VALUE && part->size > sizeof(uint64_t)))
			*part = (struct part){ PART_ABSENT, .size = part->size,
					       .reason = part->reason ?: UNAVAILABLE };
	return (struct storage){ copies, count };
}

struct storage storage_absent(struct arena *arena, const char *reason, uint64_t size)
{
	return storage_of_parts(arena,
				&(struct part){ PART_ABSENT, .size = size, .reason = reason }, 1);
}

struct storage storage_value(struct arena *arena, const struct term *value, uint64_t size)
{
	return storage_of_parts(arena, &(struct part){ PART_VALUE, .size = size, value }, 1);
}

struct storage storage_memory(struct arena *arena, const struct term *address, uint64_t size,
			      bool is_kernel_memory)
{
	return storage_of_parts(arena,
				&(struct part){ PART_MEMORY, is_kernel_memory, size, address }, 1);
}

static struct part slice_part(struct arena *arena, struct part part, uint64_t offset, uint64_t size)
{
	if (part.kind == PART_MEMORY)
		part.term = term_apply(arena, OP_ADD, part.term, offset);
	else
		part.term =
			term_apply(arena, OP_SHIFT_RIGHT, part.term,
				   8 * (HOST_IS_BIG_ENDIAN ? part.size - offset - size : offset));
	part.size = size;
	return part;
}

struct storage storage_slice(struct arena *arena, struct storage whole, uint64_t offset,
			     uint64_t size)
{
	AUTO_BUFFER struct buffer parts = { 0 };
	struct part slice;

	if (whole.count == 1 && whole.parts->kind != PART_VALUE) {
		slice = slice_part(arena, *whole.parts, offset, size);
		return storage_of_parts(arena, &slice, 1);
	}
	for (const struct part *part = whole.parts; part < whole.parts + whole.count && size;
	     part++) {
		if (offset < part->size) {
			slice = slice_part(arena, *part, offset, MIN(size, part->size - offset));
			BUFFER_PUSH(&parts, slice);
			size -= slice.size;
		}
		offset -= MIN(offset, part->size);
	}
	slice = (struct part){ PART_ABSENT, .size = size, .reason = OPTIMIZED_OUT };
	if (size || !parts.size)
		BUFFER_PUSH(&parts, slice);
	return storage_of_parts(arena, BUFFER_ELEMENTS(&parts, struct part),
				BUFFER_COUNT(&parts, struct part));
}

const char *storage_lack(struct storage storage)
{
	for (size_t i = 0; i < storage.count; i++)
		if (storage.parts[i].kind == PART_ABSENT)
			return storage.parts[i].reason;
	return NULL;
}

bool storage_is_all_absent(struct storage storage)
{
	for (size_t i = 0; i < storage.count; i++)
		if (storage.parts[i].kind != PART_ABSENT)
			return false;
	return true;
}

void storage_pieces(struct arena *arena, struct storage storage, struct buffer *pieces)
{
	for (const struct part *part = storage.parts; part < storage.parts + storage.count;
	     part++) {
		for (uint64_t offset = 0, size = sizeof(uint64_t); offset < part->size;
		     offset += size) {
			while (size > part->size - offset)
				size /= 2;

			struct piece piece = { slice_part(arena, *part, offset, size).term, size };
			if (part->kind == PART_MEMORY)
				piece.term =
					term_load(arena, piece.term, size, part->is_kernel_memory);
			else if (part->kind == PART_ABSENT)
				piece.term = term_constant(arena, 0);
			BUFFER_PUSH(pieces, piece);
		}
	}
}

const struct term *storage_number(struct arena *arena, struct storage storage)
{
	AUTO_BUFFER struct buffer pieces = { 0 };
	const struct term *number = NULL;
	uint64_t size = 0, bits = 0;

	for (size_t i = 0; i < storage.count; i++)
		size += MIN(storage.parts[i].size, UINT32_MAX);
	if (storage_lack(storage) || size > sizeof(uint64_t))
		return NULL;
	storage_pieces(arena, storage, &pieces);
	BUFFER_FOR_EACH (const struct piece, piece, &pieces) {
		const struct term *next = term_extend(arena, piece->term, 8 * piece->size, false);

		if (bits && HOST_IS_BIG_ENDIAN)
			number = term_apply(arena, OP_SHIFT_LEFT, number, 8 * piece->size);
		else if (bits)
			next = term_apply(arena, OP_SHIFT_LEFT, next, bits);
		number = bits ? term_binary(arena, OP_OR, number, next) : next;
		bits += 8 * piece->size;
	}
	return number;
}
