/* Numbers, constants and strings, in strace's spelling. */
#include "output/print.h"
#include "strace/render.h"

uint64_t node_bits(const struct node *node)
{
	if (!node->width || node->width >= sizeof(uint64_t))
		return node->value.number;
	return node->value.number & ((1ULL << 8 * node->width) - 1);
}

uint64_t word_of_bytes(const struct renderer *renderer, const struct value *value)
{
	bool is_big_endian = renderer->event->abi->layout->is_big_endian;
	size_t size = value->size;
	uint64_t word = 0;

	for (size_t i = 0; i < size; i++)
		word = word << 8 | (uint8_t)value->bytes[is_big_endian ? i : size - 1 - i];
	return word;
}

void render_address(struct renderer *renderer, uint64_t address)
{
	if (address)
		print_in_radix(renderer->out, address, 16);
	else
		PRINT_LITERAL(renderer->out, "NULL");
}

static bool is_plain_text(unsigned char c)
{
	return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r');
}

void print_bytes(struct buffer *out, const char *bytes, size_t size, enum hex_strings hex,
		 char closer)
{
	for (size_t i = 0; hex == HEX_NON_ASCII_STRINGS && i < size; i++)
		if (!is_plain_text((unsigned char)bytes[i]))
			hex = HEX_ALWAYS;
	if (hex == HEX_NEVER || hex == HEX_NON_ASCII_STRINGS) {
		print_escaped(out, bytes, size, closer);
		return;
	}
	for (size_t i = 0; i < size; i++) {
		unsigned char c = (unsigned char)bytes[i];
		char escape[] = { '\\', 'x', "0123456789abcdef"[c >> 4],
				  "0123456789abcdef"[c & 15] };

		if (hex != HEX_ALWAYS && is_plain_text(c))
			print_escaped(out, bytes + i, 1, closer);
		else
			buffer_append(out, escape, sizeof(escape));
	}
}

void render_string(struct renderer *renderer, const char *bytes, size_t size, enum hex_strings hex)
{
	buffer_append_char(renderer->out, '"');
	print_bytes(renderer->out, bytes, size, hex, '"');
	buffer_append_char(renderer->out, '"');
}

static void print_decimal_node(struct buffer *out, const struct node *node)
{
	if (node->is_signed)
		print_signed(out, (int64_t)node->value.number);
	else
		print_unsigned(out, node->value.number);
}

static void print_octal(struct buffer *out, uint64_t number)
{
	buffer_append(out, "00", number ? number < 010 : 2);
	print_in_radix(out, number, 8);
}

/* Returns whether any part of the value has a name. */
static bool print_names(struct buffer *out, const struct node *node)
{
	const struct constant_set *set = node->constants;

	if (node->meaning != MEANING_FLAGS) {
		const struct constant *constant = enum_find(set, node->value.number);

		if (constant)
			print_name(out, &constant->name);
		return constant;
	}

	struct flag_iterator flags = { .set = set, .value = node->value.number };
	size_t start = out->size;

	for (const struct constant *flag; (flag = flag_next(&flags));) {
		buffer_append(out, "|", out->size > start);
		print_name(out, &flag->name);
	}
	if (out->size == start)
		return false;

	uint64_t unnamed = flags.value & ~flags.named_bits;
	if (unnamed || set->radix == 8)
		buffer_append_char(out, '|');
	if (set->radix == 8)
		print_octal(out, unnamed);
	else if (unnamed)
		print_in_radix(out, unnamed, 16);
	return true;
}

static void print_constant_number(struct buffer *out, const struct node *node, bool is_decimal)
{
	if (node->constants->radix == 8)
		print_octal(out, node->value.number);
	else if (is_decimal && node->constants->radix == 10)
		print_decimal_node(out, node);
	else
		print_in_radix(out, node_bits(node), 16);
}

/* What the comment on a value with no name starts with, or NULL for no comment. */
static const char *unknown_prefix(struct renderer *renderer, const struct node *node)
{
	const struct name *name = node->value.type_name, *shared = node->constants->prefix;
	const struct strace_rule *rule =
		name ? find_rule(&renderer->rules, name->text, "", "") : NULL;

	if (rule && rule->label)
		return strcmp(rule->label, "_") != 0 ? rule->label : NULL;
	return shared ? shared->text : NULL;
}

void render_constant(struct renderer *renderer, const struct node *node, bool notes_unknown)
{
	enum constant_style style = constant_style(renderer);
	const struct constant_set *set = node->constants;
	struct buffer *out = renderer->out;

	if (style == CONSTANTS_NAMED && print_names(out, node))
		return;
	print_constant_number(out, node, !notes_unknown);
	if (style == CONSTANTS_RAW)
		return;

	size_t start = out->size;
	const char *prefix = unknown_prefix(renderer, node);
	bool is_unknown = notes_unknown && prefix && set->radix != 8 &&
			  (node->value.number || node->meaning != MEANING_FLAGS);

	PRINT_LITERAL(out, " /* ");
	if (print_names(out, node)) {
		PRINT_LITERAL(out, " */");
	} else if (is_unknown) {
		buffer_append_string(out, prefix);
		PRINT_LITERAL(out, "??? */");
	} else {
		out->size = start;
	}
}

static void render_float(struct renderer *renderer, const struct node *node)
{
	struct type type = { TYPE_INTEGER, node->width, .meaning = MEANING_FLOAT };

	print_float(renderer->out, &(struct value){ .type = &type, .number = node->value.number });
}

void render_integer(struct renderer *renderer, const struct node *node)
{
	bool is_id = node->meaning == MEANING_FD || node->meaning == MEANING_PID;

	if (node->meaning == MEANING_ADDRESS)
		render_address(renderer, node->value.number);
	else if (node->meaning == MEANING_HEX)
		print_in_radix(renderer->out, node->value.number, 16);
	else if (node->meaning == MEANING_OCTAL)
		print_octal(renderer->out, node->value.number);
	else if (node->meaning == MEANING_FLOAT)
		render_float(renderer, node);
	else if (node->meaning == MEANING_INTERFACE)
		render_interface(renderer, node);
	else if (node->constants)
		render_constant(renderer, node, !is_id);
	else
		print_decimal_node(renderer->out, node);
	if (node->value.bytes)
		render_identity(renderer, node);
}
