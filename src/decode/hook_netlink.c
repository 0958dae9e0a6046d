/* Netlink's lists and payloads, which are often shorter or longer than they claim to be. */
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "decode/hooks.h"

enum {
	ALIGNMENT = 4,
	MESSAGE_HEADER_SIZE = 16,
	ATTRIBUTE_HEADER_SIZE = 4
};

static void put_data(struct decoder *decoder, const struct object *object)
{
	static const struct name name = NAME("netlink_data");
	static const struct type type = { TYPE_BYTES, .name = &name };
	struct object data = *object;

	data.type = &type;
	data.hook = NULL;
	walk_sequence(decoder, &data);
}

/* Returns the offset of the next one. A length that makes no sense ends the list. */
static uint64_t put_member(struct decoder *decoder, const struct object *list, uint64_t offset)
{
	struct object member = part_of(list, list->type->inner, offset);
	uint64_t header = member.type->size, length;

	member.shows_zero = true;
	if (member.room < header || !evaluate(decoder, &member, list->type->length, &length)) {
		put_data(decoder, &member);
		return list->room;
	}
	member.room = MIN(member.room, MAX(length, header));
	member.captured = MIN(member.captured, member.room);
	walk(decoder, &member);
	return length < header ? list->room : offset + round_up(length, ALIGNMENT);
}

/* Unlike other records, one with a bad length shows: that is what the reader is looking for. */
void hook_netlink_list(struct decoder *decoder, const struct object *object)
{
	struct value value = value_for(decoder, object, VALUE_ARRAY);
	struct object shown = *object;
	uint64_t offset = 0;

	if (!object->captured) {
		put_data(decoder, object);
		return;
	}
	decoder->sink->put(decoder->sink, &value);
	shown.captured = bytes_within_limit(decoder, object);
	while (offset < MIN(shown.room, shown.captured) && spend_work(decoder, WORK_OF_VALUE))
		offset = put_member(decoder, &shown, offset);
	value.is_cut = offset < object->room;
	decoder->sink->close(decoder->sink, &value);
}

/* Whether the struct that is being walked is an attribute whose type has no name. */
static bool is_unknown_attribute(const struct decoder *decoder, const struct type *cases)
{
	if (!decoder->scope || cases->kind != TYPE_SWITCH)
		return false;

	const struct object *attribute = decoder->scope->fields;
	const struct field *tag = type_field(attribute->type, cases->selector->name);
	uint64_t number;

	if (!tag || !tag->bit_size || !tag->type->constants)
		return false;

	struct object field = field_of(decoder, attribute, tag);
	return !load_field(&field, tag, &number) || !enum_find(tag->type->constants, number);
}

/* What has no description, or is too short for it, shows as data. */
void hook_netlink_payload(struct decoder *decoder, const struct object *object)
{
	struct object payload = *object;

	payload.hook = NULL;
	payload.shows_zero = true;
	if (is_unknown_attribute(decoder, object->type) || !settle(decoder, &payload) ||
	    !payload.captured || payload.type->kind == TYPE_NONE ||
	    (payload.type->kind != TYPE_STRUCT && payload.captured < payload.type->size))
		put_data(decoder, object);
	else
		walk(decoder, &payload);
}

/* The NUL is optional, and an abstract socket's name starts with one. */
void hook_netlink_text(struct decoder *decoder, const struct object *object)
{
	struct object text = *object;

	text.room -= text.room && text.captured == text.room && !text.bytes[text.room - 1];
	walk_sequence(decoder, &text);
}

static uint64_t peek(const struct decoder *decoder, const struct object *object, uint64_t offset,
		     uint32_t size)
{
	struct type type = { TYPE_INTEGER, size,
			     .is_big_endian = decoder->event->abi->layout->is_big_endian };
	struct object integer = part_of(object, &type, offset);
	uint64_t value;

	return load_integer(&integer, &value) ? value : 0;
}

/* An error's attributes follow the payload of the request that it quotes. */
void hook_after_request(struct decoder *decoder, const struct object *object)
{
	if (!decoder->scope)
		return;

	uint64_t length = peek(decoder, decoder->scope->fields, sizeof(int32_t), sizeof(uint32_t));
	struct object rest = part_of(object, object->type,
				     round_up(MAX(length, MESSAGE_HEADER_SIZE), ALIGNMENT) -
					     MESSAGE_HEADER_SIZE);

	rest.name = object->name;
	if (rest.room)
		walk(decoder, &rest);
}

/* The payload of the attribute of this type within `outer`. It has no room if there is none. */
static struct object find_attribute(struct decoder *decoder, const struct object *outer,
				    uint64_t wanted)
{
	uint64_t offset = ATTRIBUTE_HEADER_SIZE, length;

	for (; (length = peek(decoder, outer, offset, sizeof(uint16_t))) >= ATTRIBUTE_HEADER_SIZE;
	     offset += round_up(length, ALIGNMENT)) {
		spend_work(decoder, WORK_OF_SEARCH_STEP);
		if (peek(decoder, outer, offset + sizeof(uint16_t), sizeof(uint16_t)) != wanted)
			continue;

		struct object found = part_of(outer, NULL, offset + ATTRIBUTE_HEADER_SIZE);
		found.captured = MIN(found.captured, length - ATTRIBUTE_HEADER_SIZE);
		return found;
	}
	return (struct object){ .bytes = (const uint8_t *)"" };
}

/* A link's data goes by its kind, which is the attribute beside it whose type is one less. */
void hook_link_kind(struct decoder *decoder, const struct object *object)
{
	static const struct name kinds[] = { NAME("bridge"), NAME("tun") };
	struct object data = *object;
	uint64_t type;

	if (!decoder->scope || !decoder->scope->outer ||
	    !evaluate(decoder, object, object->type->selector, &type))
		return;

	struct object kind = find_attribute(decoder, decoder->scope->outer->fields, type - 1);
	size_t length = strnlen((const char *)kind.bytes, kind.captured);

	data.hook = NULL;
	data.type = object->type->inner;
	for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
		if (length == kinds[i].length && !memcmp(kind.bytes, kinds[i].text, length))
			data.type = type_case(object->type, i + 1);
	walk(decoder, &data);
}

/* An array of plain numbers, for whose places the elements' enum has names. */
void hook_indexed(struct decoder *decoder, const struct object *object)
{
	static const struct name rest_name = NAME("unnamed");
	const struct constant_set *names = object->type->inner->constants;
	struct type number = *object->type->inner, array = *object->type;
	struct value value = value_for(decoder, object, VALUE_STRUCT);

	value.type = object->type->inner;
	number.meaning = MEANING_DECIMAL;
	number.constants = NULL;
	number.name = NULL;
	number.shows_zero = false;
	array.inner = &number;
	decoder->sink->put(decoder->sink, &value);
	for (uint32_t i = 0; i <= names->count; i++) {
		bool is_named = i < names->count;
		struct object element =
			part_of(object, is_named ? &number : &array, (uint64_t)i * number.size);

		element.name = is_named ? &names->constants[i].short_name : &rest_name;
		if (element.captured < number.size || !spend_work(decoder, WORK_OF_VALUE))
			break;
		walk(decoder, &element);
	}
	value.is_cut = object->captured < object->room;
	decoder->sink->close(decoder->sink, &value);
}
