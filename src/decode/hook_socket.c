/* Socket options. */
#include <stdlib.h>
#include <string.h>

#include "decode/hooks.h"

/* Only the length says whether a value that has no description is a number. */
void hook_plain_option(struct decoder *decoder, const struct object *object)
{
	struct type integer = {
		TYPE_INTEGER,
		(uint32_t)object->room,
		.is_signed = object->room > 1,
		.is_big_endian = decoder->event->abi->layout->is_big_endian,
	};
	struct object number = *object;
	uint64_t value;

	number.type = &integer;
	number.shows_zero = true;
	if ((object->room == 1 || object->room == 4 || object->room == 8) &&
	    load_integer(&number, &value))
		put_integer(decoder, &number, value);
	else
		walk_sequence(decoder, object);
}

void hook_socket_error(struct decoder *decoder, const struct object *object)
{
	uint64_t number;

	if (!load_integer(object, &number))
		return;

	/* Netlink's are negative. */
	int error = (int)number;
	const char *name = error && error != INT32_MIN ? error_name(abs(error)).name : NULL;
	if (name)
		put_word(decoder, object, "%s%s", error < 0 ? "-" : "", name);
	else
		put_integer(decoder, object, number);
}

/* A length that the kernel overwrites. What it was before is of use only to strace's format. */
void hook_overwritten(struct decoder *decoder, const struct object *object)
{
	struct object given = *object, changed = *object;

	given.bytes = object->before;
	changed.is_changed = decoder->sink->takes_unused && given.bytes &&
			     object->captured >= object->type->size &&
			     memcmp(given.bytes, object->bytes, object->type->size) != 0;
	if (changed.is_changed)
		walk(decoder, &given);
	walk(decoder, &changed);
}

/* Text up to its NUL, or for strace's format all of its bytes. */
void hook_padded_text(struct decoder *decoder, const struct object *object)
{
	struct type type = *object->type;
	struct object text = *object;

	if (decoder->sink->takes_unused)
		type.kind = TYPE_BYTES;
	text.type = &type;
	walk_sequence(decoder, &text);
}
