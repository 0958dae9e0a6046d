/* What an fd, a pid or an interface's index stands for, in strace's spelling. */
#include "event/flatten.h"
#include "output/file_details.h"
#include "output/print.h"
#include "strace/render.h"

static void render_name(struct renderer *renderer, const char *bytes, size_t size)
{
	buffer_append_char(renderer->out, '<');
	print_bytes(renderer->out, bytes, size, renderer->options->hex_strings, '>');
}

static void render_details(struct renderer *renderer, const struct file_details *details)
{
	buffer_append_char(renderer->out, '<');
	print_file_details(renderer->out, renderer->event->abi, details);
	if (details->kind == DETAIL_PIDFD && renderer->options->shows_comms) {
		render_name(renderer, details->process.comm,
			    strnlen(details->process.comm, COMM_SIZE));
		buffer_append_char(renderer->out, '>');
	}
	buffer_append_char(renderer->out, '>');
}

static void render_file(struct renderer *renderer, const struct value *value)
{
	const struct file_details *details = value->details;
	bool is_cwd = (int32_t)value->number < 0;
	size_t size = is_cwd ? value->size : size_without_deleted(value->bytes, value->size);

	if (details && !details_follow_path(details)) {
		render_details(renderer, details);
	} else if (details || renderer->options->shows_paths) {
		render_name(renderer, value->bytes, size);
		if (details)
			render_details(renderer, details);
		buffer_append_string(renderer->out, size < value->size ? ">(deleted)" : ">");
	}
}

void render_identity(struct renderer *renderer, const struct node *node)
{
	/* What poll and select repeat after their result stands bare. */
	if (!node->value.bytes || (renderer->is_in_result && node->parent != renderer->result))
		return;
	if (node->meaning == MEANING_FD) {
		render_file(renderer, &node->value);
	} else if (node->meaning == MEANING_PID && renderer->options->shows_comms) {
		render_name(renderer, node->value.bytes, node->value.size);
		buffer_append_char(renderer->out, '>');
	}
}

void render_interface(struct renderer *renderer, const struct node *node)
{
	enum constant_style style = constant_style(renderer);
	struct buffer *out = renderer->out;

	if (!node->value.bytes || style != CONSTANTS_NAMED)
		print_unsigned(out, node_bits(node));
	if (!node->value.bytes || style == CONSTANTS_RAW)
		return;
	buffer_append_string(out, style == CONSTANTS_VERBOSE ? " /* " : "");
	PRINT_LITERAL(out, "if_nametoindex(");
	render_string(renderer, node->value.bytes, node->value.size,
		      renderer->options->hex_strings);
	buffer_append_string(out, style == CONSTANTS_VERBOSE ? ") */" : ")");
}
