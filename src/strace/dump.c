/* The dumps of what calls read and write. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/memory.h"
#include "output/print.h"
#include "strace/lines.h"

enum {
	ROW_BYTES = 16,
	LEAST_OFFSET_DIGITS = 5
};

struct dump {
	const struct renderer *renderer;
	/* CHUNK_INPUT or CHUNK_OUTPUT. */
	enum chunk_kind side;
	/* Buffers are dumped in the order of their capture. */
	const struct chunk *cursor;
};

/* In each, the fd comes first, the data or what leads to it second, and a size third. */
static const struct transfer {
	const char *name;
	enum chunk_kind side;
} transfers[] = {
	{ "read", CHUNK_OUTPUT },
	{ "pread64", CHUNK_OUTPUT },
	{ "readv", CHUNK_OUTPUT },
	{ "preadv", CHUNK_OUTPUT },
	{ "preadv2", CHUNK_OUTPUT },
	{ "recv", CHUNK_OUTPUT },
	{ "recvfrom", CHUNK_OUTPUT },
	{ "recvmsg", CHUNK_OUTPUT },
	{ "recvmmsg", CHUNK_OUTPUT },
	{ "recvmmsg_time64", CHUNK_OUTPUT },
	{ "mq_timedreceive", CHUNK_OUTPUT },
	{ "mq_timedreceive_time64", CHUNK_OUTPUT },
	{ "write", CHUNK_INPUT },
	{ "pwrite64", CHUNK_INPUT },
	{ "writev", CHUNK_INPUT },
	{ "pwritev", CHUNK_INPUT },
	{ "pwritev2", CHUNK_INPUT },
	{ "send", CHUNK_INPUT },
	{ "sendto", CHUNK_INPUT },
	{ "sendmsg", CHUNK_INPUT },
	{ "sendmmsg", CHUNK_INPUT },
	{ "mq_timedsend", CHUNK_INPUT },
	{ "mq_timedsend_time64", CHUNK_INPUT },
	{ "vmsplice", CHUNK_OUTPUT },
};

static char *write_hex(char *at, uint64_t number, unsigned digits)
{
	while (digits--)
		*at++ = "0123456789abcdef"[number >> 4 * digits & 15];
	return at;
}

static void print_row(struct buffer *out, const uint8_t *bytes, size_t size, size_t offset,
		      unsigned digits)
{
	char *at = buffer_reserve(out, (size_t)8 * ROW_BYTES);

	at = write_hex(stpcpy(at, " | "), offset, digits);
	for (size_t i = 0; i < ROW_BYTES; i++) {
		at = stpcpy(at, i % (ROW_BYTES / 2) ? " " : "  ");
		at = i < size ? write_hex(at, bytes[i], 2) : stpcpy(at, "  ");
	}
	at = stpcpy(at, "  ");
	for (size_t i = 0; i < ROW_BYTES; i++)
		*at++ = (char)(i >= size			    ? ' '
			       : bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i]
								    : '.');
	buffer_commit(out, stpcpy(at, " |\n"));
}

/* A second try at a page that was not there may have read more. */
static const struct chunk *find_buffer(struct dump *dump, uint64_t address)
{
	const struct chunk *found = NULL, *end = end_of_chunks(dump->renderer->event);

	for (const struct chunk *chunk = dump->cursor; chunk < end; chunk = next_chunk(chunk)) {
		if (chunk->kind != dump->side || chunk->key != address)
			continue;
		found = chunk;
		if (chunk->status != CHUNK_FAULT) {
			dump->cursor = next_chunk(chunk);
			break;
		}
	}
	return found;
}

static void dump_buffer(struct dump *dump, uint64_t address, uint64_t size)
{
	const struct chunk *chunk = find_buffer(dump, address);
	struct buffer *out = dump->renderer->out;
	size_t captured = chunk ? MIN(chunk->size, size) : 0;
	unsigned digits = LEAST_OFFSET_DIGITS;

	while (captured && (captured - 1) >> 4 * digits)
		digits++;
	for (size_t offset = 0; offset < captured; offset += ROW_BYTES)
		print_row(out, chunk->bytes + offset, captured - offset, offset, digits);
	if (captured && captured < size)
		buffer_printf(out, " | <Cannot fetch %" PRIu64 " bytes%s>\n", size - captured,
			      chunk->status == CHUNK_CUT ? ": raise -s" : "");
}

static const struct node *field_of(const struct dump *dump, const struct node *parent,
				   const char *name)
{
	return parent ? tree_child(&dump->renderer->tree, parent, name) : NULL;
}

/* `left` is how much the buffers hold between them. Like strace, it stops at an empty one. */
static void dump_vector(struct dump *dump, const struct node *vector, uint64_t left)
{
	uint64_t index = 0;

	if (!vector)
		return;
	for_each_child (element, &dump->renderer->tree, vector) {
		const struct node *base = field_of(dump, element, "iov_base"),
				  *length = field_of(dump, element, "iov_len");
		uint64_t size = base && length ? MIN(length->value.number, left) : 0;

		if (!size)
			return;
		left -= size;
		buffer_printf(dump->renderer->out, " * %" PRIu64 " bytes in buffer %" PRIu64 "\n",
			      size, index++);
		dump_buffer(dump, base->value.is_target ? base->value.address : base->value.number,
			    size);
	}
}

static void dump_batch(struct dump *dump, const struct node *batch, uint64_t count)
{
	uint64_t index = 0;

	for_each_child (message, &dump->renderer->tree, batch) {
		const struct node *header = field_of(dump, message, "msg_hdr"),
				  *length = field_of(dump, message, "msg_len");
		const struct node *buffers = field_of(dump, header, "msg_iovlen");

		if (!buffers || !length || index == count)
			return;
		buffer_printf(dump->renderer->out, " = %" PRIu64 " buffers in vector %" PRIu64 "\n",
			      buffers->value.number, index++);
		dump_vector(dump, field_of(dump, header, "msg_iov"), length->value.number);
	}
}

static void dump_transfer(struct dump *dump, bool is_read)
{
	const struct renderer *renderer = dump->renderer;
	const struct tree *tree = &renderer->tree;
	const struct call_record *call = call_of(renderer->event->record);
	const char *name = renderer->event->syscall->name.text;
	const struct node *fd = node_or_null(tree, node_at(tree, renderer->arguments)->first_child);
	const struct node *data = fd ? node_or_null(tree, fd->next) : NULL;
	uint64_t result = is_error(call->result) ? 0 : (uint64_t)call->result;
	uint64_t total = is_read ? result : UINT64_MAX;

	if (!data)
		return;
	if (strstr(name, "mmsg"))
		dump_batch(dump, data, result);
	else if (strstr(name, "msg"))
		dump_vector(dump, field_of(dump, data, "msg_iov"), total);
	else if (field_of(dump, node_or_null(tree, data->first_child), "iov_base"))
		dump_vector(dump, data, total);
	else if (data->value.is_target)
		dump_buffer(dump, data->value.address, MIN(total, call->arguments[2]));
}

void print_dumps(struct renderer *renderer)
{
	const struct event *event = renderer->event;
	int32_t fd = (int32_t)call_of(event->record)->arguments[0];

	for (size_t i = 0; i < COUNT_OF(transfers) && has_result(event); i++) {
		const struct transfer *transfer = &transfers[i];
		/* vmsplice's data is captured at exit, and strace takes it as written. */
		bool is_read =
			transfer->side == CHUNK_OUTPUT && strcmp(transfer->name, "vmsplice") != 0;
		struct dump dump = { renderer, transfer->side, first_chunk_of(event) };

		if (!strcmp(transfer->name, event->syscall->name.text) &&
		    fd_set_has(is_read ? &renderer->options->dumped_reads
				       : &renderer->options->dumped_writes,
			       fd))
			dump_transfer(&dump, is_read);
	}
}
