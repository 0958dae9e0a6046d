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
static enum view unpack_head(struct event_unpacker *unpacker)
{
	struct cursor *in = unpacker->rest;
	struct record *record = &unpacker->previous;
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

static void unpack_chunks(struct event_unpacker *unpacker)
{
	struct cursor *in = unpacker->rest;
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
		if (!adopt_details(chunk, unpacker->is_swapped))
			cursor_fail(in, "a file is of an unknown kind");
	}
}

static void pack_call(struct event_packer *packer, const struct event *event)
{
	const struct call_record *call = call_of(event->record);
	char *at = buffer_reserve(&packer->rest, FIXED_ROOM);

	at = write_varint(at, call->slot);
	if (call->head.kind == RECORD_CALL) {
		put_varint(&packer->times, zigzag(call->end_time - call->head.time));
		at = write_varint(at, (uint32_t)call->number);
		for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
			at = write_varint(at, zigzag(call->arguments[i]));
		at = write_varint(at, zigzag((uint64_t)call->result));
	}
	buffer_commit(&packer->rest, at);
}

static void unpack_call(struct event_unpacker *unpacker)
{
	struct call_record call = { unpacker->previous, .end_time = unpacker->previous.time };
	struct cursor *in = unpacker->rest;

	call.slot = (uint32_t)take_at_most(in, UINT32_MAX);
	if (call.head.kind == RECORD_CALL) {
		call.end_time += unzigzag(take_varint(&unpacker->times));
		call.number = (int32_t)take_at_most(in, UINT32_MAX);
		for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
			call.arguments[i] = unzigzag(take_varint(in));
		call.result = (int64_t)unzigzag(take_varint(in));
	}
	BUFFER_PUSH(&unpacker->flat, call);
}

static void pack_notice(struct buffer *out, const struct record *record)
{
	if (record->kind == RECORD_SIGNAL) {
		BUFFER_PUSH(out, ((const struct signal_record *)record)->info.bytes);
		put_varint(out, ((const struct signal_record *)record)->instruction);
	} else if (record->kind == RECORD_EXIT) {
		put_varint(out, ((const struct exit_record *)record)->status);
		put_varint(out, ((const struct exit_record *)record)->successor);
	} else if (record->kind == RECORD_LOST) {
		put_varint(out, ((const struct lost_record *)record)->losses.events);
		put_varint(out, ((const struct lost_record *)record)->losses.notices);
	}
}

static void unpack_notice(struct cursor *in, const struct record *head, struct buffer *flat)
{
	if (head->kind == RECORD_SIGNAL) {
		struct signal_record signal = { *head };

		take_bytes(in, signal.info.bytes, SIGINFO_SIZE);
		signal.instruction = take_varint(in);
		BUFFER_PUSH(flat, signal);
	} else if (head->kind == RECORD_EXIT) {
		struct exit_record end = { *head };

		end.status = (uint32_t)take_at_most(in, UINT32_MAX);
		end.successor = (uint32_t)take_at_most(in, UINT32_MAX);
		BUFFER_PUSH(flat, end);
	} else if (head->kind == RECORD_LOST) {
		struct lost_record lost = { *head };

		lost.losses.events = take_varint(in);
		lost.losses.notices = take_varint(in);
		BUFFER_PUSH(flat, lost);
	} else {
		cursor_fail(in, "an event is of an unknown kind");
	}
}

void pack_event(struct event_packer *packer, const struct event *event)
{
	pack_head(packer, event);
	if (is_notice(event))
		pack_notice(&packer->rest, event->record);
	else
		pack_call(packer, event);
	if (has_chunks(event->record->kind))
		pack_chunks(&packer->rest, event);
}

void unpack_event(struct event_unpacker *unpacker, struct event *event)
{
	enum view view = unpack_head(unpacker);
	enum record_kind kind = unpacker->previous.kind;

	unpacker->flat.size = 0;
	if (kind == RECORD_CALL || kind == RECORD_POINT)
		unpack_call(unpacker);
	else
		unpack_notice(unpacker->rest, &unpacker->previous, &unpacker->flat);
	if (has_chunks(kind))
		unpack_chunks(unpacker);
	if (view > (kind == RECORD_CALL ? VIEW_CONTINUED : VIEW_WHOLE))
		cursor_fail(unpacker->rest, "an event has an unknown view");
	if (unpacker->times.fault)
		cursor_fail(unpacker->rest, unpacker->times.fault);
	*event = (struct event){ (const void *)unpacker->flat.bytes, unpacker->flat.size, view };
}

void event_packer_drain(struct event_packer *packer, struct buffer *out)
{
	put_varint(out, packer->times.size);
	buffer_append(out, packer->times.bytes, packer->times.size);
	buffer_append(out, packer->rest.bytes, packer->rest.size);
	packer->times.size = packer->rest.size = 0;
	packer->previous = (struct record){ 0 };
}

void event_unpacker_start(struct event_unpacker *unpacker, struct cursor *block)
{
	size_t size = take_count(block, LARGEST_BLOCK);

	unpacker->times = (struct cursor){ block->at, block->at + size };
	block->at += size;
	unpacker->rest = block;
	unpacker->previous = (struct record){ 0 };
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
