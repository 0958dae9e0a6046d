#include "output/text_values.h"

#include "base/memory.h"
#include "decode/decode.h"
#include "output/file_details.h"
#include "output/print.h"

void write_colour(struct text_values *values, enum colour colour)
{
	static const struct name escapes[] = {
		[COLOUR_PLAIN] = NAME("\33[0m"), [COLOUR_DIM] = NAME("\33[2m"),
		[COLOUR_CALL] = NAME("\33[1m"),	 [COLOUR_STRING] = NAME("\33[32m"),
		[COLOUR_PATH] = NAME("\33[36m"), [COLOUR_ALARM] = NAME("\33[31m"),
	};

	print_name(values->out, &escapes[colour]);
	values->invisible_bytes += escapes[colour].length;
}

static inline void print_quoted(struct text_values *values, const struct value *value,
				enum colour colour, const char quotes[2])
{
	set_colour(values, colour);
	print_between(values->out, value->bytes, value->size, quotes);
	set_colour(values, COLOUR_PLAIN);
}

static void print_address(struct buffer *out, uint64_t address)
{
	if (address)
		print_in_radix(out, address, 16);
	else
		PRINT_LITERAL(out, "NULL");
}

static void print_enum(struct buffer *out, const struct value *value)
{
	const struct constant_set *set = value->type->constants;
	const struct constant *constant = enum_find(set, value->number);

	if (constant && !set->is_verbose) {
		print_name(out, &constant->short_name);
		return;
	}
	if (set->radix == 10)
		print_decimal(out, value);
	else
		print_in_radix(out, value->number, set->radix);
	if (constant) {
		PRINT_LITERAL(out, " (");
		print_name(out, &constant->name);
		buffer_append_char(out, ')');
	}
}

static void print_detailed_fd(struct text_values *values, const struct value *value)
{
	bool has_path = details_follow_path(value->details);

	set_colour(values, COLOUR_PATH);
	buffer_append_char(values->out, '<');
	if (has_path) {
		print_escaped(values->out, value->bytes, value->size, '>');
		buffer_append_char(values->out, '<');
	}
	print_file_details(values->out, values->abi, value->details);
	buffer_append_string(values->out, has_path ? ">>" : ">");
	set_colour(values, COLOUR_PLAIN);
}

static void print_integer(struct text_values *values, const struct value *value)
{
	const struct type *type = value->type;
	struct buffer *out = values->out;

	if (type->meaning == MEANING_FLAGS)
		print_flags(out, type->constants, value->number, true);
	else if (type->meaning == MEANING_ADDRESS)
		print_address(out, value->number);
	else if (type->meaning == MEANING_HEX || type->meaning == MEANING_OCTAL)
		print_in_radix(out, value->number, type->meaning == MEANING_HEX ? 16 : 8);
	else if (type->meaning == MEANING_FLOAT)
		print_float(out, value);
	else if (type->constants)
		print_enum(out, value);
	else
		print_decimal(out, value);

	if (value->bytes && type->meaning != MEANING_FD)
		buffer_append_char(out, ' ');
	if (value->details)
		print_detailed_fd(values, value);
	else if (value->bytes)
		print_quoted(values, value, COLOUR_PATH, type->meaning == MEANING_FD ? "<>" : "()");
}

static bool is_zero(const struct value *value)
{
	if (value->kind == VALUE_STRING)
		return !value->size && !value->is_cut;
	if (value->number)
		return false;
	/* O_RDONLY is a value, though it has no bits. */
	if (value->kind == VALUE_INTEGER && value->type->meaning == MEANING_FLAGS)
		return !flag_next(&(struct flag_iterator){ .set = value->type->constants });
	return true;
}

static bool is_always_shown(const struct text_values *values, const struct value *value)
{
	return value->shows_zero || !value->name || values->options->shows_zeros;
}

static inline void begin_value(struct text_values *values, const struct value *value)
{
	struct text_level *level = &values->levels[values->depth];
	struct buffer *out = values->out;
	const struct name *name = value->name;

	if (value->is_changed) {
		PRINT_LITERAL(out, " => ");
		return;
	}

	char *at = buffer_reserve(out, strlen(", : ") + (name ? name->length : 0));
	if (level->shown++)
		at = WRITE_LITERAL(at, ", ");
	else if (level->is_struct)
		*at++ = ' ';
	buffer_commit(out, name ? WRITE_LITERAL(write_name(at, name), ": ") : at);
}

static void open_container(struct text_values *values, const struct value *value)
{
	struct text_level inner = { values->out->size, values->invisible_bytes,
				    .is_struct = value->kind == VALUE_STRUCT,
				    .has_nonzero = value->is_complement };

	begin_value(values, value);
	if (value->is_complement)
		buffer_append_char(values->out, '~');
	buffer_append_char(values->out, inner.is_struct ? '{' : '[');
	values->levels[++values->depth] = inner;
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct text_values *values = container_of(sink, struct text_values, sink);

	if (value->kind >= VALUE_STRUCT) {
		open_container(values, value);
		return;
	}
	if (!is_zero(value))
		values->levels[values->depth].has_nonzero = true;
	else if (!is_always_shown(values, value))
		return;

	begin_value(values, value);
	if (value->kind == VALUE_INTEGER)
		print_integer(values, value);
	else if (value->kind == VALUE_ADDRESS)
		print_address(values->out, value->number);
	else if (value->kind == VALUE_WORD)
		buffer_append(values->out, value->bytes, value->size);
	else if (value->kind == VALUE_ABSENT)
		print_quoted(values, value, COLOUR_DIM, "<>");
	else
		print_quoted(values, value, COLOUR_STRING, "\"\"");
	if (value->is_cut)
		PRINT_LITERAL(values->out, "...");
}

static void close_container(struct value_sink *sink, const struct value *value)
{
	struct text_values *values = container_of(sink, struct text_values, sink);
	struct text_level *inner = &values->levels[values->depth], *outer = inner - 1;

	if (value->is_cut) {
		begin_value(values, &(struct value){ 0 });
		PRINT_LITERAL(values->out, "...");
	}
	if (inner->is_struct && inner->shown)
		buffer_append_char(values->out, ' ');
	buffer_append_char(values->out, inner->is_struct ? '}' : ']');
	values->depth--;

	/* A struct counts as zero if nothing in it shows, and an array if all of it is zero. */
	bool is_all_zero = inner->is_struct ? !inner->shown : !inner->has_nonzero && !value->is_cut;
	if (is_all_zero && !is_always_shown(values, value)) {
		values->out->size = inner->start;
		values->invisible_bytes = inner->invisible_bytes;
		outer->shown--;
	}
	outer->has_nonzero |= !is_all_zero;
}

void text_values_print_point(struct text_values *values, const struct event *event)
{
	struct buffer *out = values->out;

	set_colour(values, COLOUR_CALL);
	print_escaped(out, event->point->name.text, event->point->name.length, '\0');
	set_colour(values, COLOUR_PLAIN);
	if (event->point->kind == POINT_PRINT) {
		struct name text = decode_printed_text(event);

		buffer_append_char(out, ':');
		print_escaped(out, text.text, text.length, '\0');
		return;
	}
	buffer_append_char(out, '(');
	text_values_begin(values);
	decode_arguments(event, &values->options->limits, &values->sink);
	buffer_append_char(out, ')');
}

void text_values_init(struct text_values *values, const struct format_options *options)
{
	*values = (struct text_values){
		.sink = { put, close_container, .takes_complements = true },
		.options = options,
	};
}

void text_values_begin(struct text_values *values)
{
	values->levels[0].shown = 0;
}
