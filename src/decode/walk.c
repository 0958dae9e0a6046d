/* Walks an object by its type, and gives its values to the sink. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "decode/decoder.h"

void put_integer(struct decoder *decoder, const struct object *object, uint64_t number)
{
	struct value value = value_for(decoder, object, VALUE_INTEGER);

	value.number = number;
	if (object->type->meaning >= MEANING_FD && object->type->meaning <= MEANING_INTERFACE)
		identify(decoder, &value);
	decoder->sink->put(decoder->sink, &value);
}

void put_address(struct decoder *decoder, const struct object *object, uint64_t address)
{
	struct value value = value_for(decoder, object, VALUE_ADDRESS);

	value.number = address;
	decoder->sink->put(decoder->sink, &value);
}

void put_ready_word(struct decoder *decoder, const struct object *object, const char *word,
		    size_t length)
{
	struct value value = value_for(decoder, object, VALUE_WORD);

	value.shows_zero |=
		!load_integer(object, &value.number) || object->type->kind != TYPE_INTEGER;
	value.bytes = word;
	value.size = length;
	decoder->sink->put(decoder->sink, &value);
}

void put_word(struct decoder *decoder, const struct object *object, const char *format, ...)
{
	char word[256];
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(word, sizeof(word), format, arguments);
	va_end(arguments);
	put_ready_word(decoder, object, word, MIN((size_t)length, sizeof(word) - 1));
}

bool unwrap(struct decoder *decoder, struct object *object)
{
	while (is_wrapper(object->type)) {
		const struct type *type = object->type;
		uint64_t value;
		bool is_known = evaluate(decoder, object, type->length, &value);
		object->shows_zero |= type->shows_zero;
		object->type = type->inner;
		if (type->kind == TYPE_SHARING) {
			decoder->shared = is_known ? value : 0;
		} else if (!is_known) {
			return false;
		} else if (type->kind == TYPE_SWITCH) {
			object->type = type_case(type, (uint32_t)value);
		} else {
			object->room = MIN(object->room, MIN(value, UNBOUNDED - 1));
			object->captured = MIN(object->captured, object->room);
		}
	}
	return true;
}

static bool walk_fields(struct decoder *decoder, const struct object *object);

/* Returns false if the field exists but was not captured. */
static bool walk_field(struct decoder *decoder, const struct object *whole,
		       const struct field *field)
{
	struct object object = field_of(decoder, whole, field);
	uint64_t number;

	if (!spend_work(decoder, WORK_OF_VALUE))
		return false;
	if (field->is_result && (object.side != CHUNK_OUTPUT || decoder->phase == PHASE_FAILURE))
		return true;
	if (field->type->kind == TYPE_ABSENT && field->name) {
		walk(decoder, &object);
		return true;
	}
	if (!settle(decoder, &object))
		return object.captured >= MIN(object.room, field->type->size);

	const struct type *type = object.type;
	bool is_whole_or_nothing =
		type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER || type->kind == TYPE_HOOK;
	if (!object.room || (is_whole_or_nothing && object.room < type->size))
		return true;
	if (type->size && object.captured < (is_whole_or_nothing ? type->size : 1))
		return false;

	if (!field->name)
		return type->kind != TYPE_STRUCT || walk_fields(decoder, &object);
	if (field->bit_size && load_field(&object, field, &number)) {
		put_integer(decoder, &object, number);
		return true;
	}
	if (object.room == UNBOUNDED && type_is_counted(field->type))
		fetch(decoder, &object, object.side);
	walk(decoder, &object);
	return true;
}

static bool walk_fields(struct decoder *decoder, const struct object *object)
{
	struct scope scope = { decoder->scope, object };
	const struct name *outer_owner = decoder->owner;
	bool is_whole = true;

	decoder->scope = &scope;
	decoder->owner = object->type->name ?: outer_owner;
	for (uint32_t i = 0; i < object->type->count && is_whole; i++)
		is_whole = walk_field(decoder, object, &object->type->fields[i]);
	decoder->scope = scope.outer;
	decoder->owner = outer_owner;
	return is_whole;
}

static void walk_struct(struct decoder *decoder, const struct object *object)
{
	struct value value = value_for(decoder, object, VALUE_STRUCT);

	decoder->sink->put(decoder->sink, &value);
	value.is_cut = !walk_fields(decoder, object);
	decoder->sink->close(decoder->sink, &value);
}

/* A sequence shows what there is of it, and anything else shows only if it is all there. */
static bool is_readable(const struct object *object)
{
	const struct type *type = object->type;

	if (type->kind == TYPE_NONE)
		return false;
	if (type->kind >= TYPE_STRING && type->kind <= TYPE_RECORDS)
		return true;
	if (type->kind == TYPE_STRUCT)
		return object->room && (object->status != CHUNK_FAULT ||
					object->captured >= MAX(1, MIN(object->room, type->size)));
	return object->captured >= type->size;
}

static void walk_target(struct decoder *decoder, const struct object *pointer, uint64_t address)
{
	struct object target = dereference(decoder, pointer, address);

	target.is_changed = pointer->is_changed;
	if (spend_work(decoder, WORK_OF_VALUE) && settle(decoder, &target) && is_readable(&target))
		walk(decoder, &target);
	else
		put_address(decoder, pointer, address);
}

static bool is_output_only(const struct type *type)
{
	return type->kind == TYPE_POINTER &&
	       (type->direction == DIRECTION_OUT || type->direction == DIRECTION_INTERRUPTED);
}

/* Most failures write nothing, even where some do. */
static bool shows_change(struct decoder *decoder, const struct object *pointer, uint64_t address)
{
	if (pointer->type->direction != DIRECTION_INOUT || !is_written(decoder, pointer->type) ||
	    decoder->event->view == VIEW_CONTINUED)
		return false;
	if (decoder->phase == PHASE_SUCCESS)
		return true;

	struct object target = dereference(decoder, pointer, address);
	return target.before && memcmp(target.before, target.bytes, target.captured) != 0;
}

static void walk_pointer(struct decoder *decoder, const struct object *pointer, uint64_t address)
{
	enum phase phase = decoder->phase;

	if (!address || (is_output_only(pointer->type) && !is_written(decoder, pointer->type))) {
		put_address(decoder, pointer, address);
		return;
	}
	if (!shows_change(decoder, pointer, address)) {
		walk_target(decoder, pointer, address);
		return;
	}

	struct object changed = *pointer;
	decoder->phase = PHASE_ENTRY;
	walk_target(decoder, pointer, address);
	decoder->phase = phase;
	changed.is_changed = true;
	walk_target(decoder, &changed, address);
}

void walk(struct decoder *decoder, struct object *object)
{
	uint64_t number;

	if (!settle(decoder, object))
		return;

	const struct type *type = object->type;
	switch (type->kind) {
	case TYPE_NONE:
		break;
	case TYPE_ABSENT:
		put_absent(decoder, object, type->name);
		break;
	case TYPE_INTEGER:
		if (load_integer(object, &number))
			put_integer(decoder, object, number);
		break;
	case TYPE_POINTER:
		if (load_integer(object, &number))
			(type->is_place ? walk_place : walk_pointer)(decoder, object, number);
		break;
	case TYPE_STRUCT:
		walk_struct(decoder, object);
		break;
	case TYPE_HOOK:
		object->shows_zero |= type->shows_zero;
		object->type = type->inner;
		object->hook = type->name;
		find_hook(type->name)(decoder, object);
		break;
	default:
		walk_sequence(decoder, object);
	}
}

static void decoder_init(struct decoder *decoder, const struct event *event,
			 const struct limits *limits, struct value_sink *sink)
{
	const struct call_record *call = call_of(event->record);

	*decoder = (struct decoder){ .event = event,
				     .limits = limits,
				     .sink = sink,
				     .work_left = WORK_PER_EVENT + WORK_PER_BYTE * event->size };
	decoder->first_chunk = first_chunk_of(event);
	decoder->end_chunk = end_of_chunks(event);
	for (int kind = 0; kind <= CHUNK_PATH; kind++)
		decoder->cursors[kind] = decoder->first_chunk;
	if (is_notice(event))
		return;
	decoder->owner = event->point ? &event->point->name : &event->syscall->name;
	if (event->point)
		return;
	if (has_result(event))
		decoder->phase = is_error(call->result) ? PHASE_FAILURE : PHASE_SUCCESS;
}

static bool is_in_view(const struct decoder *decoder, const struct type *type)
{
	switch (decoder->event->view) {
	case VIEW_BEGUN:
		return !is_output_only(type);
	case VIEW_CONTINUED:
		if (type->kind == TYPE_POINTER && type->direction != DIRECTION_IN)
			return is_written(decoder, type);
		return type->has_output && decoder->phase == PHASE_SUCCESS;
	default:
		return true;
	}
}

void walk_embedded(struct decoder *decoder, struct object *object)
{
	if (settle(decoder, object) && object->type->kind == TYPE_STRUCT)
		walk_fields(decoder, object);
}

/* The fields of a struct behind a parameter with no name count as parameters. */
static void walk_unnamed(struct decoder *decoder, const struct object *parameter)
{
	if (parameter->type->kind != TYPE_POINTER)
		return;

	struct object target = dereference(decoder, parameter, parameter->address);
	walk_embedded(decoder, &target);
}

void decode_arguments(const struct event *event, const struct limits *limits,
		      struct value_sink *sink)
{
	struct decoder decoder;

	decoder_init(&decoder, event, limits, sink);
	if (event->point) {
		walk_point(&decoder);
		return;
	}

	const struct type *type = event->syscall->parameters;
	struct object parameters = { type, .is_in_register = true, .bytes = NO_BYTES };

	decoder.scope = &(struct scope){ NULL, &parameters };
	for (uint32_t i = 0; i < type->count; i++) {
		const struct field *field = &type->fields[i];
		struct object object = field_of(&decoder, &parameters, field);
		uint64_t number;

		if (field->is_result && !has_result(event))
			continue;
		/* Most are plain numbers. */
		if (field->type->kind == TYPE_INTEGER && field->name && event->view == VIEW_WHOLE &&
		    load_integer(&object, &number))
			put_integer(&decoder, &object, number);
		else if (!field->name)
			walk_unnamed(&decoder, &object);
		else if (!settle(&decoder, &object))
			put_address(&decoder, &object, object.address);
		else if (field->is_result || is_in_view(&decoder, object.type))
			walk(&decoder, &object);
	}
}

static void walk_result(const struct event *event, const struct limits *limits,
			struct value_sink *sink)
{
	static const struct type plain = { TYPE_INTEGER, sizeof(int64_t), .is_signed = true };
	struct object parameters = { event->syscall->parameters, .is_in_register = true,
				     .bytes = NO_BYTES };
	struct object result = { event->syscall->result,
				 NULL,
				 (uint64_t)call_of(event->record)->result,
				 .is_in_register = true,
				 .bytes = NO_BYTES,
				 .shows_zero = true,
				 .room = UNBOUNDED };
	struct decoder decoder;

	decoder_init(&decoder, event, limits, sink);
	decoder.scope = &(struct scope){ NULL, &parameters };
	if (!settle(&decoder, &result) || result.type->kind == TYPE_NONE)
		result.type = &plain;
	decoder.is_in_result = true;
	walk(&decoder, &result);
}

void decode_result(const struct event *event, const struct limits *limits, struct value_sink *sink)
{
	const struct type *type = event->syscall->result;
	uint64_t number = (uint64_t)call_of(event->record)->result;

	/* Most are a bare count, which is not worth setting up a decoder for. */
	if (type->kind == TYPE_INTEGER && type->size == sizeof(number) &&
	    type->meaning == MEANING_DECIMAL)
		sink->put(sink,
			  &(struct value){ VALUE_INTEGER, .shows_zero = true, .address = number,
					   .type_name = type->name, .owner = &event->syscall->name,
					   .type = type, .number = number });
	else
		walk_result(event, limits, sink);
}

void decode_siginfo(const struct event *event, const struct limits *limits, struct value_sink *sink)
{
	const struct signal_record *signal = (const struct signal_record *)event->record;
	struct object info = { event->abi->siginfo,	 .side = CHUNK_OUTPUT,
			       .shows_zero = true,	 .bytes = signal->info.bytes,
			       .captured = SIGINFO_SIZE, .room = SIGINFO_SIZE };
	struct decoder decoder;

	decoder_init(&decoder, event, limits, sink);
	walk(&decoder, &info);
}
