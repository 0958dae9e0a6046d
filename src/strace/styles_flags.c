/* The styles for numbers that are made of several parts. */
#include "base/memory.h"
#include "output/print.h"
#include "strace/styles.h"

enum {
	INPUT_SPEED_BITS = 0x100f << 16,
	CAPABILITIES_PER_WORD = 32,
};

/* Prints the capabilities from `first` on that share its word, and returns the next. */
static struct node *render_capability_word(struct renderer *renderer, struct node *first)
{
	uint64_t index = first->value.number / CAPABILITIES_PER_WORD, word = 0;
	AUTO_BUFFER struct buffer names = { 0 };
	struct node *node = first;

	for (; node && node->value.number / CAPABILITIES_PER_WORD == index;
	     node = node_or_null(&renderer->tree, node->next)) {
		const struct constant *known =
			node->constants ? enum_find(node->constants, node->value.number) : NULL;

		word |= 1ULL << node->value.number % CAPABILITIES_PER_WORD;
		buffer_append_string(&names, node == first ? "1<<" : "|1<<");
		if (known)
			print_name(&names, &known->name);
		else
			print_unsigned(&names, node->value.number);
	}
	buffer_append_char(&names, '\0');
	if (constant_style(renderer) != CONSTANTS_NAMED)
		print_in_radix(renderer->out, word, 16);
	render_spelling(renderer, "", names.bytes);
	return node;
}

void style_capabilities(struct renderer *renderer, struct node *node)
{
	struct node *next = node_or_null(&renderer->tree, node->first_child);

	buffer_append(renderer->out, "0", !next);
	while (next) {
		next = render_capability_word(renderer, next);
		buffer_append(renderer->out, "|", next != NULL);
	}
}

/* Whether it is one of the values that a mask can hold. */
static bool is_field(const struct constant_set *set, const struct constant *flag)
{
	return flag->mask != flag->value || (flag > set->constants && flag[-1].mask == flag->mask);
}

static void render_field_part(struct renderer *renderer, const struct constant *field)
{
	/* An input speed's name is that of an output speed, after an I. */
	bool is_input_speed = field->mask == INPUT_SPEED_BITS && field->name.length;

	if (constant_style(renderer) != CONSTANTS_NAMED)
		print_in_radix(renderer->out, field->value >> (is_input_speed ? 16 : 0), 16);
	render_spelling(renderer, "", field->name.text + is_input_speed);
	if (is_input_speed)
		buffer_append_string(renderer->out, constant_style(renderer) == CONSTANTS_RAW
							    ? "<<16"
							    : "<<IBSHIFT");
}

/* The flags that are in `names`, each after a bar, and the bits that have no name. */
static void render_flags_part(struct renderer *renderer, struct buffer *names, uint64_t bits,
			      uint64_t unnamed)
{
	if (!names->size || constant_style(renderer) != CONSTANTS_NAMED)
		print_in_radix(renderer->out, bits, 16);
	if (!names->size)
		return;
	if (unnamed) {
		buffer_append_char(names, '|');
		print_in_radix(names, unnamed, 16);
	}
	buffer_append_char(names, '\0');
	render_spelling(renderer, "", names->bytes + 1);
}

void style_parts(struct renderer *renderer, struct node *node)
{
	struct flag_iterator flags = { .set = node->constants, .value = node_bits(node) };
	AUTO_BUFFER struct buffer names = { 0 };
	uint64_t rest = flags.value;
	size_t start = renderer->out->size;

	for (const struct constant *flag; flags.set && (flag = flag_next(&flags));) {
		if (is_field(flags.set, flag)) {
			buffer_append(renderer->out, "|", renderer->out->size > start);
			render_field_part(renderer, flag);
			rest &= ~flag->mask;
		} else {
			buffer_append_char(&names, '|');
			print_name(&names, &flag->name);
		}
	}
	if (!rest && renderer->out->size > start)
		return;
	buffer_append(renderer->out, "|", renderer->out->size > start);
	render_flags_part(renderer, &names, rest, flags.value & ~flags.named_bits);
}
