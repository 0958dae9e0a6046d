#include "record/events.h"

#include "record/blocks.h"
#include "record/check.h"
#include "record/details.h"

/* An event's first number holds its kind in the lowest bits, and then these. */
enum {
	TAG_KIND_MASK = 7,
	TAG_VIEW_SHIFT = 3,
	TAG_VIEW_MASK = 3,
	TAG_NEW_TASK = 1 << 5,
	LAST_TAG = 2 * TAG_NEW_TASK - 1,
};

/* A chunk's first number holds its status, and above that its kind plus one. Zero ends them. */
enum {
	CHUNK_KIND_SHIFT = 2,
	CHUNK_STATUS_MASK = 3,
	NO_MORE_CHUNKS = 0
};

/* A bit for each argument of a call, and one for its result. */
enum {
	ALL_CHANGED = (2 << SYSCALL_ARGUMENTS) - 1
};

/* Room for all of an event but its chunks, or for a chunk but its bytes. */
enum {
	FIXED_ROOM = 32 * LONGEST_VARINT
};

static bool is_same_task(const struct record *a, const struct record *b)
{
	return a->pid == b->pid && a->tid == b->tid && !memcmp(a->comm, b->comm, COMM_SIZE);
}

static void pack_head(struct event_packer *packer, const struct event *event)
{
	const struct record *record = event->record;
	bool is_new_task = !is_same_task(record, &packer->previous);
	char *at = buffer_reserve(&packer->rest, FIXED_ROOM);

	at = write_varint(at, record->kind | event->view << TAG_VIEW_SHIFT |
				      (is_new_task ? TAG_NEW_TASK : 0));
	at = write_varint(at, record->abi);
	at = write_varint(at, record->flags);
	at = write_varint(at, record->cpu);
	if (is_new_task) {
		at = write_varint(at, record->pid);
		at = write_varint(at, record->tid);
		at = mempcpy(at, record->comm, COMM_SIZE);
	}
	buffer_commit(&packer->rest, at);
	put_varint(&packer->times, zigzag(record->time - packer->previous.time));
	packer->previous = *record;
}

/* Returns the view. */
static enum view unpack_head(struct event_unpacker *unpacker, struct cursor *in,
			     struct record *record)
{
	uint64_t tag = take_at_most(in, LAST_TAG);

	record->kind = tag & TAG_KIND_MASK;
	record->abi = (uint8_t)take_at_most(in, ABI_FOREIGN);
	record->flags = (uint16_t)take_at_most(in, UINT16_MAX);
	record->cpu = (uint32_t)take_at_most(in, UINT32_MAX);
	if (tag & TAG_NEW_TASK) {
		record->pid = (uint32_t)take_at_most(in, UINT32_MAX);
		record->tid = (uint32_t)take_at_most(in, UINT32_MAX);
		take_bytes(in, record->comm, COMM_SIZE);
	}
	record->time += unzigzag(take_varint(&unpacker->times));
	return tag >> TAG_VIEW_SHIFT & TAG_VIEW_MASK;
}

static bool has_chunks(enum record_kind kind)
{
	return kind == RECORD_CALL || kind == RECORD_POINT || kind == RECORD_SIGNAL;
}

static void pack_chunks(struct buffer *out, const struct event *event)
{
	const struct chunk *end = end_of_chunks(event);

	for (const struct chunk *chunk = first_chunk_of(event); chunk < end;
	     chunk = next_chunk(chunk)) {
		char *at = buffer_reserve(out, FIXED_ROOM + chunk->size);

		at = write_varint(at, (chunk->kind + 1U) << CHUNK_KIND_SHIFT | chunk->status);
		at = write_varint(at, chunk->key);
		at = write_varint(at, chunk->size);
		buffer_commit(out, mempcpy(at, chunk->bytes, chunk->size));
	}
	put_varint(out, NO_MORE_CHUNKS);
}

static void unpack_chunks(struct event_unpacker *unpacker, struct cursor *in)
{
	struct buffer *flat = &unpacker->flat;

	for (uint64_t tag; (tag = take_varint(in)) != NO_MORE_CHUNKS;) {
		uint64_t kind = (tag >> CHUNK_KIND_SHIFT) - 1, status = tag & CHUNK_STATUS_MASK;
		uint64_t key = take_varint(in);
		uint32_t size = (uint32_t)take_count(in, LARGEST_BLOCK);

		if (kind > LAST_CHUNK_KIND || status > CHUNK_FAULT)
			cursor_fail(in, "an event has a part of an unknown kind");
		if (flat->size + size > LARGEST_BLOCK)
			cursor_fail(in, "an event is too large");
		if (in->fault)
			return;

		struct chunk *chunk = (struct chunk *)buffer_reserve(flat, CHUNK_SPACE(size));
		flat->size += CHUNK_SPACE(size);
		/* The padding. */
		memset(flat->bytes + flat->size - sizeof(uint64_t), 0, sizeof(uint64_t));
		*chunk = (struct chunk){ key, size, (uint16_t)kind, (uint16_t)status };
		take_bytes(in, chunk->bytes, size);
		if (holds_details(kind) && !adopt_details(chunk, unpacker->is_swapped))
			cursor_fail(in, "a file is of an unknown kind");
	}
}

static void pack_call(struct event_packer *packer, const struct call_record *call)
{
	uint64_t *latest = packer->calls[call->slot % REMEMBERED_SLOTS];
	char *at = buffer_reserve(&packer->rest, FIXED_ROOM);

	put_varint(&packer->times, zigzag(call->end_time - call->head.time));
	at = write_varint(at, call->slot);
	at = write_varint(at, (uint32_t)call->number);

	char *changes = at++;
	*changes = 0;
	for (int i = 0; i <= SYSCALL_ARGUMENTS; i++) {
		uint64_t value =
			i < SYSCALL_ARGUMENTS ? call->arguments[i] : (uint64_t)call->result;

		if (value == latest[i])
			continue;
		*changes |= (char)(1 << i);
		latest[i] = value;
		at = write_varint(at, zigzag(value));
	}
	buffer_commit(&packer->rest, at);
}

static void unpack_call(struct event_unpacker *unpacker, struct cursor *in,
			struct call_record *call)
{
	call->end_time = call->head.time + unzigzag(take_varint(&unpacker->times));
	call->slot = (uint32_t)take_at_most(in, SYSCALL_SLOTS - 1);
	call->number = (int32_t)take_at_most(in, UINT32_MAX);

	uint64_t *latest = unpacker->calls[call->slot % REMEMBERED_SLOTS];
	for (uint64_t changes = take_at_most(in, ALL_CHANGED); changes; changes &= changes - 1)
		latest[__builtin_ctzll(changes)] = unzigzag(take_varint(in));
	memcpy(call->arguments, latest, sizeof(call->arguments));
	call->result = (int64_t)latest[SYSCALL_ARGUMENTS];
}

static void unpack_point(struct cursor *in, struct call_record *point)
{
	*point = (struct call_record){ point->head, .end_time = point->head.time,
				       .slot = (uint32_t)take_at_most(in, UINT32_MAX) };
}

static void pack_body(struct event_packer *packer, const struct record *record)
{
	struct buffer *out = &packer->rest;

	switch (record->kind) {
	case RECORD_CALL:
		pack_call(packer, call_of(record));
		break;
	case RECORD_POINT:
		put_varint(out, call_of(record)->slot);
		break;
	case RECORD_SIGNAL:
		BUFFER_PUSH(out, ((const struct signal_record *)record)->info.bytes);
		put_varint(out, ((const struct signal_record *)record)->instruction);
		break;
	case RECORD_EXIT:
		put_varint(out, ((const struct exit_record *)record)->status);
		put_varint(out, ((const struct exit_record *)record)->successor);
		break;
	case RECORD_LOST:
		put_varint(out, ((const struct lost_record *)record)->losses.events);
		put_varint(out, ((const struct lost_record *)record)->losses.notices);
	}
}

/* Returns the record's size. */
static size_t unpack_body(struct event_unpacker *unpacker, struct cursor *in, struct record *record)
{
	switch (record->kind) {
	case RECORD_CALL:
		unpack_call(unpacker, in, (struct call_record *)record);
		return sizeof(struct call_record);
	case RECORD_POINT:
		unpack_point(in, (struct call_record *)record);
		return sizeof(struct call_record);
	case RECORD_SIGNAL:
		take_bytes(in, ((struct signal_record *)record)->info.bytes, SIGINFO_SIZE);
		((struct signal_record *)record)->instruction = take_varint(in);
		return sizeof(struct signal_record);
	case RECORD_EXIT:
		((struct exit_record *)record)->status = (uint32_t)take_at_most(in, UINT32_MAX);
		((struct exit_record *)record)->successor = (uint32_t)take_at_most(in, UINT32_MAX);
		return sizeof(struct exit_record);
	case RECORD_LOST:
		((struct lost_record *)record)->losses.events = take_varint(in);
		((struct lost_record *)record)->losses.notices = take_varint(in);
		return sizeof(struct lost_record);
	default:
		cursor_fail(in, "an event is of an unknown kind");
		return sizeof(*record);
	}
}

void pack_event(struct event_packer *packer, const struct event *event)
{
	pack_head(packer, event);
	pack_body(packer, event->record);
	if (has_chunks(event->record->kind))
		pack_chunks(&packer->rest, event);
}

void unpack_event(struct event_unpacker *unpacker, struct cursor *block, struct event *event)
{
	/* A copy can stay in registers. */
	struct cursor in = *block;
	struct buffer *flat = &unpacker->flat;
	struct record *record = (struct record *)flat->bytes;
	enum view view = unpack_head(unpacker, &in, record);

	if (view > (record->kind == RECORD_CALL ? VIEW_CONTINUED : VIEW_WHOLE))
		cursor_fail(&in, "an event has an unknown view");
	flat->size = unpack_body(unpacker, &in, record);
	if (has_chunks(record->kind))
		unpack_chunks(unpacker, &in);
	if (unpacker->times.fault)
		cursor_fail(&in, unpacker->times.fault);
	*block = in;
	*event = (struct event){ (const struct record *)flat->bytes, flat->size, view };
}

void event_packer_drain(struct event_packer *packer, struct buffer *out)
{
	put_varint(out, packer->times.size);
	buffer_append(out, packer->times.bytes, packer->times.size);
	buffer_append(out, packer->rest.bytes, packer->rest.size);
	packer->times.size = packer->rest.size = 0;
	packer->previous = (struct record){ 0 };
	memset(packer->calls, 0, sizeof(packer->calls));
}

void event_unpacker_start(struct event_unpacker *unpacker, struct cursor *block)
{
	size_t size = take_count(block, LARGEST_BLOCK);

	unpacker->times = (struct cursor){ block->at, block->at + size };
	block->at += size;
	memset(unpacker->calls, 0, sizeof(unpacker->calls));
	unpacker->flat.size = 0;
	memset(buffer_reserve(&unpacker->flat, FIXED_ROOM), 0, FIXED_ROOM);
}

void event_packer_deinit(struct event_packer *packer)
{
	buffer_deinit(&packer->times);
	buffer_deinit(&packer->rest);
}

void event_unpacker_deinit(struct event_unpacker *unpacker)
{
	buffer_deinit(&unpacker->flat);
}
