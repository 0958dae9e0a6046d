/* Socket options. */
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

	const char *name = number ? error_name((int)number).name : NULL;
	if (name)
		put_word(decoder, object, "%s", name);
	else
		put_integer(decoder, object, number);
}
