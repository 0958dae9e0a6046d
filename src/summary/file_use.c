#include "summary/file_use.h"

#include <string.h>

#include "base/memory.h"
#include "decode/decode.h"

struct transfer {
	const char *name;
	/* What happens to each fd of the call in turn: it is [r]ead or [w]ritten. */
	const char *directions;
	/* The result counts messages, each of which has its own length. */
	bool is_batch;
};

/* In the order of strcmp. */
static const struct transfer transfers[] = {
	{ "IORING_OP_READ", "r" },
	{ "IORING_OP_READV", "r" },
	{ "IORING_OP_READV_FIXED", "r" },
	{ "IORING_OP_READ_FIXED", "r" },
	{ "IORING_OP_RECV", "r" },
	{ "IORING_OP_RECVMSG", "r" },
	{ "IORING_OP_SEND", "w" },
	{ "IORING_OP_SENDMSG", "w" },
	{ "IORING_OP_SENDMSG_ZC", "w" },
	{ "IORING_OP_SEND_ZC", "w" },
	{ "IORING_OP_WRITE", "w" },
	{ "IORING_OP_WRITEV", "w" },
	{ "IORING_OP_WRITEV_FIXED", "w" },
	{ "IORING_OP_WRITE_FIXED", "w" },
	{ "copy_file_range", "rw" },
	{ "pread64", "r" },
	{ "preadv", "r" },
	{ "preadv2", "r" },
	{ "pwrite64", "w" },
	{ "pwritev", "w" },
	{ "pwritev2", "w" },
	{ "read", "r" },
	{ "readv", "r" },
	{ "recv", "r" },
	{ "recvfrom", "r" },
	{ "recvmmsg", "r", true },
	{ "recvmmsg_time64", "r", true },
	{ "recvmsg", "r" },
	{ "send", "w" },
	{ "sendfile", "wr" },
	{ "sendfile64", "wr" },
	{ "sendmmsg", "w", true },
	{ "sendmsg", "w" },
	{ "sendto", "w" },
	{ "splice", "rw" },
	{ "tee", "rw" },
	{ "write", "w" },
	{ "writev", "w" },
};

struct finder {
	struct value_sink sink;
	unsigned depth;
	/* Of the syscall, or of the io_uring operation. */
	const char *name;
	uint64_t message_bytes;
	/* The fds that are arguments themselves, in order. */
	struct file_use *uses;
	size_t count;
};

static bool is_called(const struct value *value, const char *name)
{
	return value->name && !strcmp(value->name->text, name);
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct finder *finder = container_of(sink, struct finder, sink);

	finder->depth += value->kind >= VALUE_STRUCT;
	if (value->kind != VALUE_INTEGER)
		return;
	if (finder->depth) {
		finder->message_bytes += is_called(value, "msg_len") ? value->number : 0;
	} else if (value->type->meaning == MEANING_FD && finder->count < MOST_FILE_USES) {
		/* AT_FDCWD has a path with -y, but is no fd. */
		const char *path = (int)value->number < 0 ? NULL : value->bytes;

		finder->uses[finder->count++] =
			(struct file_use){ path, value->size, .details = value->details };
	} else if (value->type->meaning == MEANING_ENUM && is_called(value, "opcode")) {
		const struct constant *opcode = enum_find(value->type->constants, value->number);

		finder->name = opcode ? opcode->name.text : "";
	}
}

static void close_container(struct value_sink *sink, const struct value *value UNUSED)
{
	container_of(sink, struct finder, sink)->depth--;
}

static int compare_with_transfer(const void *name, const void *transfer)
{
	return strcmp(name, ((const struct transfer *)transfer)->name);
}

static void count_bytes(const struct finder *finder, int64_t result)
{
	const struct transfer *transfer = bsearch(finder->name, transfers, COUNT_OF(transfers),
						  sizeof(*transfers), compare_with_transfer);

	if (!transfer || result <= 0)
		return;
	for (size_t i = 0; i < finder->count && transfer->directions[i]; i++) {
		struct file_use *use = &finder->uses[i];

		*(transfer->directions[i] == 'r' ? &use->read_bytes : &use->written_bytes) =
			transfer->is_batch ? finder->message_bytes : (uint64_t)result;
	}
}

/* Leaves out the fds that have no path, and joins those that have the same. */
static size_t join_uses(struct file_use *uses, size_t count)
{
	size_t kept = 0;

	for (const struct file_use *use = uses; use < uses + count; use++) {
		struct file_use *same = uses;

		if (!use->path)
			continue;
		while (same < uses + kept && (same->path_size != use->path_size ||
					      memcmp(same->path, use->path, use->path_size) != 0))
			same++;
		if (same == uses + kept) {
			uses[kept++] = *use;
		} else {
			same->read_bytes += use->read_bytes;
			same->written_bytes += use->written_bytes;
		}
	}
	return kept;
}

size_t find_file_uses(const struct event *event, const struct limits *limits,
		      struct file_use uses[MOST_FILE_USES])
{
	struct finder finder = { { put, close_container },
				 .name = event->syscall->name.text,
				 .uses = uses };
	struct event whole = *event;

	whole.view = VIEW_WHOLE;
	decode_arguments(&whole, limits, &finder.sink);
	count_bytes(&finder, call_of(event->record)->result);
	return join_uses(uses, finder.count);
}
