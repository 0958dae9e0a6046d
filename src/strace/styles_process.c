/* The styles for processes, their clocks and their memory. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>

#include "decode/decode.h"
#include "output/print.h"
#include "strace/styles.h"

enum {
	/* USER_HZ, on every supported ABI. */
	TICKS_PER_SECOND = 100,
	LONGEST_TASK_NAME = 15,
	WORD_TEXT_SIZE = 64
};

void style_date(struct renderer *renderer, struct node *node)
{
	time_t seconds = (time_t)node->value.number;
	char text[WORD_TEXT_SIZE];
	struct tm parts;

	if (localtime_r(&seconds, &parts))
		buffer_append(renderer->out, text, strftime(text, sizeof(text), "%FT%T%z", &parts));
}

void style_errno(struct renderer *renderer, struct node *node)
{
	int64_t number = (int32_t)node->value.number;
	const char *name = error_name((int)MIN(labs(number), INT32_MAX)).name;

	if (!name || !number || constant_style(renderer) != CONSTANTS_NAMED)
		print_signed(renderer->out, number);
	if (name && number)
		render_spelling(renderer, number < 0 ? "-" : "", name);
}

void style_interrupted_call(struct renderer *renderer, struct node *node)
{
	(void)node;
	buffer_append_string(renderer->out,
			     renderer->resumed ? renderer->resumed->name.text : "system call");
}

static void print_padded_hex(struct buffer *out, uint64_t number, unsigned digits)
{
	char text[WORD_TEXT_SIZE];

	snprintf(text, sizeof(text), "%#0*" PRIx64, (int)digits, number);
	buffer_append_string(out, text);
}

void style_node_mask(struct renderer *renderer, struct node *node)
{
	const struct tree *tree = &renderer->tree;
	const struct node *limit = tree_child(tree, node_at(tree, renderer->arguments), "maxnode");
	const struct node *member = node_or_null(tree, node->first_child);
	uint64_t width = 8 * (uint64_t)renderer->event->abi->layout->word_size;
	uint64_t bits = limit ? MAX(limit->value.number, 1) - 1 : 0;
	uint64_t shown =
		MIN(bits, renderer->is_abbreviated ? renderer->options->string_limit * width
						   : renderer->options->limits.elements);

	if (!bits) {
		style_address(renderer, node);
		return;
	}
	buffer_append_char(renderer->out, '[');
	for (uint64_t first = 0; first < shown && !node->value.is_cut; first += width) {
		uint64_t word = 0;

		for (; member && member->value.number < first + width;
		     member = node_or_null(tree, member->next))
			word |= 1ULL << member->value.number % width;
		render_comma(renderer);
		print_padded_hex(renderer->out, word, (unsigned)width / 4);
	}
	if (node->value.is_cut || shown < bits) {
		render_comma(renderer);
		PRINT_LITERAL(renderer->out, "...");
	}
	buffer_append_char(renderer->out, ']');
}

void style_padded_hex(struct renderer *renderer, struct node *node)
{
	print_padded_hex(renderer->out, node_bits(node), 2 * node->width);
}

void style_syscall(struct renderer *renderer, struct node *node)
{
	uint64_t number = node_bits(node);
	const struct syscall *syscall =
		number < SYSCALL_NUMBERS ? renderer->event->abi->syscalls[number] : NULL;

	if (!syscall || constant_style(renderer) != CONSTANTS_NAMED)
		print_unsigned(renderer->out, number);
	if (syscall)
		render_spelling(renderer, "__NR_", syscall->name.text);
}

void style_task_name(struct renderer *renderer, struct node *node)
{
	if (node->value.kind == VALUE_STRING && node->value.size >= LONGEST_TASK_NAME) {
		node->value.size = LONGEST_TASK_NAME;
		node->value.is_cut = true;
	}
	render_plain(renderer, node);
}

void style_ticks(struct renderer *renderer, struct node *node)
{
	uint64_t ticks = node_bits(node);
	char text[WORD_TEXT_SIZE];

	print_unsigned(renderer->out, ticks);
	if (!ticks || constant_style(renderer) == CONSTANTS_RAW)
		return;
	snprintf(text, sizeof(text), " /* %" PRIu64 ".%02" PRIu64 " s */", ticks / TICKS_PER_SECOND,
		 ticks % TICKS_PER_SECOND);
	buffer_append_string(renderer->out, text);
}
