#include "output/json_values.h"

#include <math.h>

#include "base/memory.h"
#include "output/file_details.h"
#include "output/print.h"

static const char hex_digits[] = "0123456789abcdef";

/* Returns the length of the well-formed UTF-8 sequence at `bytes`, or 0. */
static size_t decode_utf8(const unsigned char *bytes, size_t size, uint32_t *code_point)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));

	if (length < 2 || length > 4 || length > size)
		return 0;
	*code_point = bytes[0] & 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if (bytes[i] >> 6 != 2)
			return 0;
		*code_point = *code_point << 6 | (bytes[i] & 0x3f);
	}

	bool is_surrogate = *code_point >> 11 == 0xd800 >> 11;
	return *code_point < least[length] || *code_point > 0x10ffff || is_surrogate ? 0 : length;
}

static char *write_code_unit(char *at, uint32_t unit)
{
	*at++ = '\\';
	*at++ = 'u';
	for (int shift = 12; shift >= 0; shift -= 4)
		*at++ = hex_digits[unit >> shift & 15];
	return at;
}

static char *write_code_point(char *at, uint32_t code_point)
{
	static const char letters[128] = {
		['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'
	};

	if (code_point < sizeof(letters) && letters[code_point]) {
		*at++ = '\\';
		*at++ = letters[code_point];
		return at;
	}
	if (code_point < 0x10000)
		return write_code_unit(at, code_point);
	code_point -= 0x10000;
	return write_code_unit(write_code_unit(at, 0xd800 | code_point >> 10),
			       0xdc00 | (code_point & 0x3ff));
}

bool print_json_string(struct buffer *out, const char *text, size_t size)
{
	const unsigned char *bytes = (const unsigned char *)text, *end = bytes + size;
	char *at = buffer_reserve(out, 6 * size + 2);
	bool is_exact = true;

	*at++ = '"';
	while (bytes < end) {
		uint32_t code_point = *bytes;
		size_t length = 1;

		if (code_point >= ' ' && code_point <= '~' && code_point != '"' &&
		    code_point != '\\') {
			*at++ = (char)*bytes++;
			continue;
		}
		if (code_point >= 0x80)
			length = decode_utf8(bytes, (size_t)(end - bytes), &code_point);
		is_exact &= length > 0;
		at = write_code_point(at, length ? code_point : 0xfffd);
		bytes += length ?: 1;
	}
	*at++ = '"';
	buffer_commit(out, at);
	return is_exact;
}

static struct buffer *begin_note(struct json_values *values, enum json_note kind)
{
	struct buffer *note = &values->notes[kind];

	if (note->size)
		buffer_append_char(note, ',');
	return note;
}

/* Such as "args.vec[1].iov_base", for the value that was begun last at `depth`. */
static void print_place(const struct json_values *values, unsigned depth, struct buffer *note)
{
	buffer_append_char(note, '"');
	buffer_append_string(note, values->out == values->line ? values->member : "out");
	for (const struct json_level *level = values->levels; level <= values->levels + depth;
	     level++) {
		if (level->name) {
			buffer_append_char(note, '.');
			print_name(note, level->name);
		} else if (level > values->levels) {
			buffer_append_char(note, '[');
			print_unsigned(note, level->count - 1);
			buffer_append_char(note, ']');
		}
	}
	buffer_append_char(note, '"');
}

static void print_hex(struct buffer *note, const struct value *value)
{
	char *at = buffer_reserve(note, 2 * value->size + 3);

	*at++ = ':';
	*at++ = '"';
	for (size_t i = 0; i < value->size; i++) {
		*at++ = hex_digits[(unsigned char)value->bytes[i] >> 4];
		*at++ = hex_digits[value->bytes[i] & 15];
	}
	*at++ = '"';
	buffer_commit(note, at);
}

/* A returned fd is called "ret", since an argument may have had its number and another file. */
static struct buffer *begin_fd_note(struct json_values *values, enum json_note kind,
				    const struct value *value)
{
	struct buffer *note = begin_note(values, kind);

	buffer_append_string(note, kind == NOTE_BYTES ? "\"fds." : "\"");
	if (value->name || values->depth)
		print_signed(note, (int32_t)value->number);
	else
		PRINT_LITERAL(note, "ret");
	buffer_append_string(note, kind == NOTE_BYTES ? "\"" : "\":");
	return note;
}

static void note_details(struct json_values *values, const struct value *value)
{
	AUTO_BUFFER struct buffer text = { 0 };

	print_file_details(&text, values->abi, value->details);
	print_json_string(begin_fd_note(values, NOTE_DETAILS, value), text.bytes, text.size);
}

static void note_path(struct json_values *values, const struct value *value)
{
	uint32_t fd = (uint32_t)value->number;

	if ((value->name || values->depth) && ids_contain(&values->noted_fds, fd))
		return;
	BUFFER_PUSH(&values->noted_fds, fd);
	if (!print_json_string(begin_fd_note(values, NOTE_FDS, value), value->bytes, value->size))
		print_hex(begin_fd_note(values, NOTE_BYTES, value), value);
	if (value->details)
		note_details(values, value);
}

static void print_address(struct buffer *out, uint64_t address)
{
	buffer_append_string(out, address ? "\"" : "\"0x");
	print_in_radix(out, address, 16);
	buffer_append_char(out, '"');
}

static void print_integer(struct json_values *values, const struct value *value)
{
	const struct type *type = value->type;
	const struct constant *constant =
		type->meaning == MEANING_ENUM ? enum_find(type->constants, value->number) : NULL;
	struct buffer *out = values->out;

	if (type->meaning == MEANING_ADDRESS) {
		print_address(out, value->number);
	} else if (type->meaning == MEANING_FLOAT) {
		/* JSON has no numbers for infinity and NaN. */
		const char *quote = isfinite(float_of(value)) ? "" : "\"";

		buffer_append_string(out, quote);
		print_float(out, value);
		buffer_append_string(out, quote);
	} else if (constant || type->meaning == MEANING_FLAGS) {
		buffer_append_char(out, '"');
		if (constant)
			print_name(out, &constant->name);
		else
			print_flags(out, type->constants, value->number, false);
		buffer_append_char(out, '"');
	} else {
		print_decimal(out, value);
	}
	if (type->meaning == MEANING_FD && value->bytes)
		note_path(values, value);
}

static void begin_value(struct json_values *values, const struct value *value)
{
	struct json_level *level = &values->levels[values->depth];

	if (!values->depth)
		values->out = value->is_changed ? begin_note(values, NOTE_OUT) : values->line;
	if (!value->is_changed && level->count++)
		buffer_append_char(values->out, ',');
	level->name = value->name;
	if (value->name) {
		buffer_append_char(values->out, '"');
		print_name(values->out, value->name);
		PRINT_LITERAL(values->out, "\":");
	}
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct json_values *values = container_of(sink, struct json_values, sink);

	begin_value(values, value);
	if (value->kind == VALUE_INTEGER) {
		print_integer(values, value);
	} else if (value->kind == VALUE_ADDRESS) {
		print_address(values->out, value->number);
	} else if (value->kind == VALUE_ABSENT) {
		struct buffer *note = begin_note(values, NOTE_ABSENT);

		PRINT_LITERAL(values->out, "null");
		print_place(values, values->depth, note);
		buffer_append_char(note, ':');
		print_json_string(note, value->bytes, value->size);
	} else if (value->kind >= VALUE_STRUCT) {
		buffer_append_char(values->out, value->kind == VALUE_STRUCT ? '{' : '[');
		values->levels[++values->depth] = (struct json_level){ 0 };
	} else if (!print_json_string(values->out, value->bytes, value->size)) {
		struct buffer *note = begin_note(values, NOTE_BYTES);

		print_place(values, values->depth, note);
		print_hex(note, value);
	}
	if (value->is_cut)
		print_place(values, values->depth, begin_note(values, NOTE_CUT));
}

static void close_container(struct value_sink *sink, const struct value *value)
{
	struct json_values *values = container_of(sink, struct json_values, sink);

	buffer_append_char(values->out, value->kind == VALUE_STRUCT ? '}' : ']');
	values->depth--;
	if (value->is_cut)
		print_place(values, values->depth, begin_note(values, NOTE_CUT));
}

void json_values_init(struct json_values *values)
{
	*values = (struct json_values){ .sink = { put, close_container, false } };
}

void json_values_deinit(struct json_values *values)
{
	for (int kind = 0; kind < NOTE_COUNT; kind++)
		buffer_deinit(&values->notes[kind]);
	buffer_deinit(&values->noted_fds);
}

void json_values_begin(struct json_values *values, struct buffer *line, const char *member)
{
	values->line = line;
	values->member = member;
	values->levels[0].count = 0;
}

void json_values_end_line(struct json_values *values)
{
	static const struct name openers[NOTE_COUNT] = {
		NAME(",\"out\":{"), NAME(",\"fds\":{"),	  NAME(",\"fd_details\":{"),
		NAME(",\"cut\":["), NAME(",\"bytes\":{"), NAME(",\"absent\":{")
	};

	for (int kind = 0; kind < NOTE_COUNT; kind++) {
		struct buffer *note = &values->notes[kind];

		if (!note->size)
			continue;
		print_name(values->line, &openers[kind]);
		buffer_append(values->line, note->bytes, note->size);
		buffer_append_char(values->line, kind == NOTE_CUT ? ']' : '}');
		note->size = 0;
	}
	values->noted_fds.size = 0;
}
