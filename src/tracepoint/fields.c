/* A tracepoint's format, as a type. */
#include <endian.h>
#include <sys/param.h>

#include "base/memory.h"
#include "tracepoint/meanings.h"
#include "tracepoint/tracepoints.h"

enum {
	LARGEST_RECORD = 8192
};

static const struct type *keep(struct arena *arena, struct type type)
{
	type.shows_zero = true;
	type.alignment = 1;
	type.is_big_endian = BYTE_ORDER == BIG_ENDIAN;
	return ARENA_KEEP(arena, type);
}

static const struct expression *constant(struct arena *arena, uint64_t value)
{
	struct expression expression = { EXPRESSION_CONSTANT, .value = value };

	return ARENA_KEEP(arena, expression);
}

static const struct expression *combine(struct arena *arena, const struct expression *left,
					enum opcode operation, const struct expression *right)
{
	struct expression expression = { EXPRESSION_BINARY, operation, .left = left, right };

	return ARENA_KEEP(arena, expression);
}

static bool is_word_size(unsigned size)
{
	return size && size <= sizeof(uint64_t) && powerof2(size);
}

static const struct type *integer_type(struct arena *arena, const struct tep_format_field *field,
				       unsigned size)
{
	struct type type = { TYPE_INTEGER, size, .is_signed = field->flags & TEP_FIELD_IS_SIGNED };
	char conversion = *field_conversion(field);

	if (field->flags & TEP_FIELD_IS_POINTER && conversion == 's') {
		type.kind = TYPE_POINTER;
		type.inner = keep(arena, (struct type){ TYPE_STRING, .is_name = true });
	} else if (field->flags & TEP_FIELD_IS_POINTER || conversion == 'p') {
		type.meaning = MEANING_ADDRESS;
	} else if (conversion && strchr("xXo", conversion)) {
		type.meaning = conversion == 'o' ? MEANING_OCTAL : MEANING_HEX;
	}
	type.is_signed &= type.meaning == MEANING_DECIMAL;
	name_field_values(field, arena, &type);
	return keep(arena, type);
}

/* With a `size` of 0 it takes the room that it is given. */
static const struct type *sequence_type(struct arena *arena, const struct tep_format_field *field,
					unsigned size)
{
	bool is_text = strstr(field->type, "char") && !strstr(field->type, "unsigned") &&
		       !strchr(field->type, '*');
	struct type type = { is_text ? TYPE_CHARS : TYPE_BYTES, size, .is_name = is_text };
	unsigned element = 1;

	if (!is_text && field->flags & TEP_FIELD_IS_ARRAY && field->elementsize > 1 &&
	    is_word_size(field->elementsize)) {
		element = field->elementsize;
		type.kind = TYPE_ARRAY;
		type.inner = integer_type(arena, field, element);
	}
	type.length = size ? constant(arena, size / element) : NULL;
	return keep(arena, type);
}

static const struct type *hooked(struct arena *arena, const struct name *hook,
				 const struct type *inner)
{
	return keep(arena, (struct type){ TYPE_HOOK, inner->size, .name = hook, .inner = inner });
}

static const struct type *field_type(struct arena *arena, const struct tep_format_field *field)
{
	static const struct name located = NAME("located");
	static const struct {
		const char *conversion;
		unsigned size;
		struct name hook;
	} addresses[] = { { "pI4", 4, NAME("ipv4") },
			  { "pI6", 16, NAME("ipv6") },
			  { "pM", 6, NAME("hardware_address") } };
	unsigned size = (unsigned)field->size;

	if (field->flags & TEP_FIELD_IS_DYNAMIC)
		return hooked(arena, &located,
			      keep(arena, (struct type){ TYPE_INTEGER, sizeof(uint32_t),
							 .inner = sequence_type(arena, field, 0),
							 .parameter = !!(field->flags &
									 TEP_FIELD_IS_RELATIVE) }));
	if (!(field->flags & TEP_FIELD_IS_ARRAY) && is_word_size(size))
		return integer_type(arena, field, size);

	const struct type *sequence = sequence_type(arena, field, size);
	for (size_t i = 0; i < COUNT_OF(addresses); i++)
		if (size == addresses[i].size &&
		    !strncmp(field_conversion(field), addresses[i].conversion,
			     strlen(addresses[i].conversion)))
			return hooked(arena, &addresses[i].hook, sequence);
	return sequence;
}

/* Such a field holds the length and the offset of data that follows the fixed fields. */
static const struct expression *end_of_data(struct arena *arena, const struct field *field)
{
	const struct type *word = field->type->inner;
	struct expression peek = { EXPRESSION_PEEK, .value = field->offset, .type = word };
	const struct expression *both = ARENA_KEEP(arena, peek);
	const struct expression *end =
		combine(arena, combine(arena, both, OP_AND, constant(arena, 0xffff)), OP_ADD,
			combine(arena, both, OP_SHIFT_RIGHT, constant(arena, 16)));

	return word->parameter
		       ? combine(arena, end, OP_ADD, constant(arena, field->offset + word->size))
		       : end;
}

static const struct type *record_type(struct arena *arena, const struct tep_event *event)
{
	struct field *fields =
		arena_allocate(arena, (event->format.nr_fields + 1) * sizeof(*fields));
	struct type record = { TYPE_STRUCT, .fields = fields };
	const struct expression *end = NULL;

	for (const struct tep_format_field *each = event->format.fields; each; each = each->next) {
		struct name name = { arena_copy(arena, each->name, strlen(each->name) + 1),
				     strlen(each->name) };

		/* A syscall's number and strings are not where the format says, when BPF runs. */
		if (!strcmp(event->system, "syscalls") && !strncmp(each->name, "__", 2))
			continue;
		fields[record.count] =
			(struct field){ ARENA_KEEP(arena, name), field_type(arena, each),
					(uint32_t)each->offset };
		if (each->flags & TEP_FIELD_IS_DYNAMIC)
			end = combine(arena, end_of_data(arena, &fields[record.count]), OP_MAX,
				      end ?: constant(arena, 0));
		record.size = MAX(record.size, (uint32_t)(each->offset + each->size));
		record.count++;
	}
	record.size = MAX(record.size, sizeof(uint64_t));
	if (!end)
		return keep(arena, record);
	/* A field of no size, which says how far the data can go. */
	fields[record.count++] =
		(struct field){ NULL, keep(arena, (struct type){ TYPE_NONE }), LARGEST_RECORD };
	return keep(arena, (struct type){ TYPE_SIZED, .inner = keep(arena, record),
					  .length = combine(arena, end, OP_MAX,
							    constant(arena, record.size)) });
}

struct error *parse_tracepoint(const char *name, const char *format, struct arena *arena,
			       const struct type **record, uint64_t *id)
{
	AUTO_FREE char *system = format_string("%.*s", (int)strcspn(name, ":"), name);
	struct tep_handle *parser = tep_alloc();
	struct tep_event *event = NULL;

	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_long_size(parser, sizeof(long));
	/* A print format that it cannot follow costs only the names of values. */
	if (tep_parse_format(parser, &event, format, strlen(format), system) || !event) {
		tep_free(parser);
		return failure(
			"libtraceevent cannot read the format of %s; leave it out with -e '!%s'",
			name, name);
	}
	*record = record_type(arena, event);
	*id = (uint64_t)event->id;
	tep_free(parser);
	return NULL;
}
