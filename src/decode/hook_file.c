/* Parts of file system calls that lie elsewhere than their field, or share a number. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "decode/hooks.h"

/* getdents keeps an entry's type after its name and padding. */
void hook_last_byte(struct decoder *decoder, const struct object *object)
{
	const struct object *record = decoder->scope->fields;
	struct object last = part_of(record, object->type, record->room - 1);

	last.name = object->name;
	walk(decoder, &last);
}

static struct object mount_text_at(const struct decoder *decoder, uint64_t offset)
{
	static const struct type text = { TYPE_CHARS, .is_name = true };
	const struct object *statmount = decoder->scope->fields;
	struct object strings = part_of(statmount, &text, statmount->type->size);

	strings.captured = bytes_within_limit(decoder, &strings);
	return part_of(&strings, &text, offset);
}

void hook_mount_string(struct decoder *decoder, const struct object *object)
{
	uint64_t offset;

	if (!load_integer(object, &offset))
		return;

	struct object text = mount_text_at(decoder, offset);
	text.name = object->name;
	walk(decoder, &text);
}

void hook_mount_strings(struct decoder *decoder, const struct object *object)
{
	const struct object *statmount = decoder->scope->fields;
	struct object counter = part_of(statmount, object->type,
					object->address - statmount->address - object->type->size);
	struct value value = value_for(decoder, object, VALUE_ARRAY);
	uint64_t count, offset;

	if (!load_integer(&counter, &count) || !load_integer(object, &offset))
		return;
	decoder->sink->put(decoder->sink, &value);
	for (; count; count--) {
		struct object text = mount_text_at(decoder, offset);

		if (!text.captured)
			break;
		walk(decoder, &text);
		offset += strnlen((const char *)text.bytes, text.captured) + 1;
	}
	value.is_cut = count;
	decoder->sink->close(decoder->sink, &value);
}

/* The command is above the kind of quota, which takes the low byte. */
void hook_quota_request(struct decoder *decoder, const struct object *object)
{
	static const char *const kinds[] = { "USRQUOTA", "GRPQUOTA", "PRJQUOTA" };
	uint64_t request;

	if (!load_integer(object, &request))
		return;

	unsigned command = (unsigned)request >> 8, kind = request & 0xff;
	const struct constant *known = enum_find(object->type->constants, command);
	char command_number[16], kind_number[16];

	snprintf(command_number, sizeof(command_number), "%#x", command);
	snprintf(kind_number, sizeof(kind_number), "%#x", kind);
	put_word(decoder, object, "QCMD(%s, %s)", known ? known->name.text : command_number,
		 kind < COUNT_OF(kinds) ? kinds[kind] : kind_number);
}
