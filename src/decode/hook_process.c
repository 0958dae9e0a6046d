/* What a process may do, and how soon. */
#include "decode/hooks.h"

enum {
	CAPABILITY_SETS = 3,
	CAPABILITIES_PER_WORD = 32,
};

/* The sets' words take turns in `words`: all the low ones, then all the high ones. */
static void put_capability_set(struct decoder *decoder, const struct object *words, uint32_t set,
			       const struct name *name)
{
	const struct type *capability = words->type->inner;
	struct object member = { capability, .shows_zero = true };
	struct value value = { VALUE_ARRAY, .shows_zero = true, .name = name, .type = words->type };
	uint32_t stride = CAPABILITY_SETS * capability->size;

	decoder->sink->put(decoder->sink, &value);
	for (uint32_t i = 0; i < words->type->size / stride; i++) {
		struct object word =
			part_of(words, capability, i * stride + set * capability->size);
		uint64_t bits = 0;

		load_integer(&word, &bits);
		for (uint32_t bit = 0; bit < CAPABILITIES_PER_WORD; bit++)
			if (bits >> bit & 1)
				put_integer(decoder, &member, i * CAPABILITIES_PER_WORD + bit);
	}
	decoder->sink->close(decoder->sink, &value);
}

void hook_capabilities(struct decoder *decoder, const struct object *object)
{
	static const struct name names[CAPABILITY_SETS] = { NAME("effective"), NAME("permitted"),
							    NAME("inheritable") };
	struct value value = value_for(decoder, object, VALUE_STRUCT);

	decoder->sink->put(decoder->sink, &value);
	for (uint32_t set = 0; set < CAPABILITY_SETS; set++)
		put_capability_set(decoder, object, set, &names[set]);
	decoder->sink->close(decoder->sink, &value);
}

/* The object's type names the classes. */
void hook_io_priority(struct decoder *decoder, const struct object *object)
{
	static const struct name class = NAME("class"), level = NAME("level"), hint = NAME("hint");
	static const struct type plain = { .kind = TYPE_INTEGER, .size = sizeof(uint32_t) };
	struct value value = value_for(decoder, object, VALUE_STRUCT);
	uint64_t priority;

	if (!load_integer(object, &priority))
		return;
	decoder->sink->put(decoder->sink, &value);
	put_integer(decoder, &(struct object){ object->type, &class }, priority >> 13 & 7);
	put_integer(decoder, &(struct object){ &plain, &level, .shows_zero = true }, priority & 7);
	put_integer(decoder, &(struct object){ &plain, &hint }, priority >> 3 & 0x3ff);
	decoder->sink->close(decoder->sink, &value);
}
