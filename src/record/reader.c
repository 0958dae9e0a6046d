#include "record/reader.h"

#include "base/memory.h"

static struct cursor cursor_on(const struct buffer *contents)
{
	const uint8_t *bytes = (const uint8_t *)contents->bytes;

	return (struct cursor){ bytes, bytes + contents->size };
}

static struct error *end_block(struct reader *reader, struct cursor *in)
{
	reader->schema.in = NULL;
	if (cursor_left(in))
		cursor_fail(in, "a block has bytes to spare");
	return in->fault ? block_damage(&reader->blocks, in->fault) : NULL;
}

struct error *reader_init(struct reader *reader, FILE *file, const char *name)
{
	*reader = (struct reader){ 0 };
	TRY(block_reader_init(&reader->blocks, file, name));
	TRY(read_block(&reader->blocks));
	if (!reader->blocks.contents.size)
		return failure("'%s' was cut short before its first whole block; record it again",
			       name);

	struct cursor in = cursor_on(&reader->blocks.contents);
	if (take_varint(&in) != BLOCK_OPENING)
		cursor_fail(&in, "its first block is missing");
	reader->schema.in = &in;
	code_opening(&reader->schema, &reader->opening);
	reader->unpacker.is_swapped = abi_layouts[reader->opening.info.native_abi].is_big_endian !=
				      (BYTE_ORDER == BIG_ENDIAN);
	return end_block(reader, &in);
}

void reader_deinit(struct reader *reader)
{
	block_reader_deinit(&reader->blocks);
	schema_deinit(&reader->schema);
	event_unpacker_deinit(&reader->unpacker);
}

static void read_abi(struct reader *reader, struct cursor *in)
{
	enum abi_id id = take_at_most(in, ABI_COUNT - 1);
	struct abi *abi = &reader->abis[id];

	if (abi->layout)
		cursor_fail(in, "an architecture is defined twice");
	if (in->fault)
		return;
	abi->layout = &abi_layouts[id];
	code_abi(&reader->schema, abi);
}

static void read_syscall(struct reader *reader, struct cursor *in)
{
	enum abi_id id = take_at_most(in, ABI_COUNT - 1);
	uint64_t slot = take_at_most(in, SYSCALL_SLOTS - 1);
	struct abi *abi = &reader->abis[id];
	const struct syscall *syscall = NULL;

	code_syscall(&reader->schema, &syscall);
	if (reader->has_syscall[id][slot])
		cursor_fail(in, "a syscall is defined twice");
	if (in->fault)
		return;
	reader->has_syscall[id][slot] = true;
	/* Threads that are formatting earlier events may look its name up. */
	__atomic_store_n(&abi->syscalls[slot], syscall == abi->unknown ? NULL : syscall,
			 __ATOMIC_RELEASE);
}

static void read_definition(struct reader *reader, struct cursor *in)
{
	enum definition_kind kind = take_at_most(in, DEFINITION_CGROUP);

	if (kind == DEFINITION_ABI)
		read_abi(reader, in);
	else if (kind == DEFINITION_SYSCALL)
		read_syscall(reader, in);
	else
		code_cgroup(&reader->schema, take_varint(in), "");
}

char *reader_cgroup_path(const struct reader *reader, uint64_t id)
{
	const char *path = schema_cgroup_path(&reader->schema, id);

	return path && *path ? format_string("%s", path) : NULL;
}

/* Finds what the numbers in the event's record stand for. Returns false if one is not defined. */
static bool resolve(const struct reader *reader, struct event *event)
{
	const struct record *record = event->record;
	bool is_foreign = record->abi == ABI_FOREIGN;
	enum abi_id id = is_foreign ? reader->opening.info.native_abi : record->abi;

	event->abi = &reader->abis[id];
	if (!event->abi->layout)
		return false;
	if (record->kind != RECORD_CALL && record->kind != RECORD_POINT)
		return true;

	uint32_t slot = call_of(record)->slot;
	if (record->kind == RECORD_POINT) {
		if (slot < reader->opening.point_count)
			event->point = &reader->opening.points[slot];
		return event->point;
	}
	event->syscall = (is_foreign ? NULL : event->abi->syscalls[slot]) ?: event->abi->unknown;
	return is_foreign || reader->has_syscall[id][slot];
}

/* A block starts with the number of events before it. Only the first ones may be missing. */
static void read_position(struct reader *reader, struct cursor *in, bool may_skip)
{
	uint64_t position = take_varint(in);

	if (may_skip && !reader->events)
		reader->dropped_events = reader->events = position;
	if (position != reader->events)
		cursor_fail(in, "a block is missing or out of place");
}

static void read_events(struct reader *reader, struct cursor *in, struct event_sink *sink)
{
	read_position(reader, in, true);
	event_unpacker_start(&reader->unpacker, in);
	while (cursor_left(in)) {
		struct event event;

		unpack_event(&reader->unpacker, in, &event);
		if (!in->fault && !resolve(reader, &event))
			cursor_fail(in, "an event is not defined");
		if (in->fault)
			return;
		reader->events++;
		sink->put(sink, &event);
	}
}

static struct error *expect_end(struct reader *reader)
{
	reader->blocks.start = reader->blocks.end;
	if (getc(reader->blocks.file) != EOF)
		return block_damage(&reader->blocks, "more follows its last block");
	return NULL;
}

struct error *reader_advance(struct reader *reader, struct event_sink *sink)
{
	TRY(read_block(&reader->blocks));
	if (!reader->blocks.contents.size) {
		reader->state = READER_CUT_SHORT;
		return NULL;
	}

	struct cursor in = cursor_on(&reader->blocks.contents);
	switch (take_varint(&in)) {
	case BLOCK_DEFINITIONS:
		reader->schema.in = &in;
		while (cursor_left(&in))
			read_definition(reader, &in);
		break;
	case BLOCK_EVENTS:
		read_events(reader, &in, sink);
		break;
	case BLOCK_CLOSING:
		read_position(reader, &in, false);
		reader->state = READER_AT_END;
		return end_block(reader, &in) ?: expect_end(reader);
	default:
		cursor_fail(&in, "a block is of an unknown kind");
	}
	return end_block(reader, &in);
}
