/* The parameters of probes, tracepoints and faults. */
#include <sys/param.h>

#include "decode/hooks.h"

void put_absent(struct decoder *decoder, const struct object *object, const struct name *reason)
{
	struct value value = value_for(decoder, object, VALUE_ABSENT);

	value.shows_zero = true;
	value.bytes = reason->text;
	value.size = reason->length;
	decoder->sink->put(decoder->sink, &value);
}

static const struct name unreadable = NAME("unreadable");

void walk_place(struct decoder *decoder, const struct object *pointer, uint64_t address)
{
	struct object target = dereference(decoder, pointer, address);

	if (target.status == CHUNK_FAULT &&
	    (!target.captured || target.captured < target.type->size))
		put_absent(decoder, pointer, &unreadable);
	else if (target.name)
		walk(decoder, &target);
	else
		walk_embedded(decoder, &target);
}

void walk_point(struct decoder *decoder)
{
	const struct type *parameters = decoder->event->point->parameters;

	for (uint32_t index = 0; index < parameters->count; index++) {
		const struct field *field = &parameters->fields[index];
		struct object object = { field->type, field->name, index, .shows_zero = true,
					 .room = UNBOUNDED };
		uint64_t number;

		fetch(decoder, &object, CHUNK_VALUE);
		object.side = CHUNK_INPUT;
		if (field->type->kind != TYPE_ABSENT && object.status == CHUNK_FAULT)
			put_absent(decoder, &object, &unreadable);
		else if (field->bit_size && load_field(&object, field, &number))
			put_integer(decoder, &object, number);
		else
			walk(decoder, &object);
	}
}

/*
 * A tracepoint's word that gives the length and the offset of its `inner`, which counts from the
 * record's start or, with a `parameter`, from the word's end.
 */
void hook_located(struct decoder *decoder, const struct object *object)
{
	const struct type *type = object->type;
	uint64_t word;

	if (!type->inner || !decoder->scope || decoder->scope->fields->is_in_register ||
	    object->is_in_register || !load_integer(object, &word))
		return;

	struct object data = type->parameter
				     ? part_of(object, type->inner, type->size + (word & 0xffff))
				     : part_of(decoder->scope->fields, type->inner, word & 0xffff);
	data.name = object->name;
	data.room = MIN(data.room, word >> 16);
	data.captured = MIN(data.captured, data.room);
	walk(decoder, &data);
}

struct name decode_printed_text(const struct event *event)
{
	const struct chunk *chunk = (const struct chunk *)(call_of(event->record) + 1);
	struct name text = NAME("");

	if (event->size > sizeof(struct call_record) && chunk->kind == CHUNK_VALUE)
		text = (struct name){ (const char *)chunk->bytes, chunk->size };
	text.length -= text.length && text.text[text.length - 1] == '\n';
	return text;
}
