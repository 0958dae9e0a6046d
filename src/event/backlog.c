#include "event/backlog.h"

#include "base/memory.h"

enum {
	/* With the delays before it, this shows a blocked call within 200 ms. */
	LONGEST_WAIT_NS = 100 * 1000 * 1000,
	MOST_BYTES = 8 << 20,
};

enum entry_kind {
	ENTRY_RECORD,
	ENTRY_OPEN,
	ENTRY_END
};

struct entry {
	uint32_t size;
	uint32_t kind;
	struct open_call *call;
	/* An ENTRY_RECORD's record follows. */
};

static const struct abi *abi_of(const struct backlog *backlog, const struct record *record)
{
	return backlog->catalog.abis[record->abi == ABI_FOREIGN ? host_abis[0] : record->abi];
}

static const struct syscall *syscall_of(const struct backlog *backlog, const struct record *record)
{
	const struct abi *abi = abi_of(backlog, record);

	return record->abi == ABI_FOREIGN ? abi->unknown : abi->syscalls[call_of(record)->slot] ?: abi->unknown;
}

static void show(const struct backlog *backlog, const void *flat, size_t size, enum view view)
{
	const struct record *record = flat;
	struct event event = { record, size, view, abi_of(backlog, record) };

	if (record->kind == RECORD_CALL)
		event.syscall = syscall_of(backlog, record);
	else if (record->kind == RECORD_POINT)
		event.point = &backlog->catalog.sites[call_of(record)->slot].point;
	if (!backlog->is_done)
		backlog->sink->put(backlog->sink, &event);
}

static void drop_spare(struct backlog *backlog)
{
	if (backlog->spare)
		buffer_deinit(&backlog->spare->flat);
	free(backlog->spare);
	backlog->spare = NULL;
}

struct open_call *backlog_new_call(struct backlog *backlog)
{
	struct open_call *call = backlog->spare ?: allocate(sizeof(*call));

	backlog->spare = NULL;
	*call = (struct open_call){ .flat = { call->flat.bytes, 0, call->flat.capacity } };
	return call;
}

static void show_end(struct backlog *backlog, struct open_call *call)
{
	show(backlog, call->flat.bytes, call->flat.size,
	     call->state == OPEN_BEGUN ? VIEW_CONTINUED : VIEW_WHOLE);
	drop_spare(backlog);
	backlog->spare = call;
}

/* Returns false if the call, and all behind it, should wait. */
static bool show_entry(struct backlog *backlog, struct open_call *call, uint64_t now)
{
	struct record *record = (struct record *)call->flat.bytes;
	uint64_t age = now > record->time ? now - record->time : 0;
	bool is_overtaken = call->waits && call != backlog->newest;

	if (call->state == OPEN_COMPLETE) {
		show_end(backlog, call);
		return true;
	}
	if (!is_overtaken && age < LONGEST_WAIT_NS && !(record->flags & CALL_FOUND) &&
	    backlog->entries.size - backlog->head < MOST_BYTES)
		return false;

	if (!(record->flags & CALL_RETURNED))
		((struct call_record *)record)->end_time = record->time + age;
	call->state = OPEN_BEGUN;
	show(backlog, call->flat.bytes, call->flat.size, VIEW_BEGUN);
	return true;
}

void backlog_advance(struct backlog *backlog, uint64_t now)
{
	struct buffer *entries = &backlog->entries;

	while (backlog->head < entries->size) {
		const struct entry *entry = (const struct entry *)(entries->bytes + backlog->head);

		if (entry->kind == ENTRY_RECORD)
			show(backlog, entry + 1, entry->size - sizeof(*entry), VIEW_WHOLE);
		else if (entry->kind == ENTRY_END)
			show_end(backlog, entry->call);
		else if (!show_entry(backlog, entry->call, now))
			break;
		backlog->head += entry->size;
	}
	if (backlog->head == entries->size) {
		backlog->head = entries->size = 0;
		backlog->newest = NULL;
	} else if (backlog->head >= MOST_BYTES) {
		entries->size -= backlog->head;
		memmove(entries->bytes, entries->bytes + backlog->head, entries->size);
		backlog->head = 0;
	}
}

static size_t add_entry(struct backlog *backlog, enum entry_kind kind, struct open_call *call)
{
	struct entry entry = { sizeof(entry), kind, call };

	backlog->newest = kind == ENTRY_OPEN ? call : NULL;
	BUFFER_PUSH(&backlog->entries, entry);
	return backlog->entries.size - sizeof(entry);
}

size_t backlog_begin_record(struct backlog *backlog)
{
	return add_entry(backlog, ENTRY_RECORD, NULL);
}

void backlog_end_record(struct backlog *backlog, size_t start)
{
	struct entry *entry = (struct entry *)(backlog->entries.bytes + start);

	entry->size = (uint32_t)(backlog->entries.size - start);
}

void backlog_open_call(struct backlog *backlog, struct open_call *call)
{
	call->waits = syscall_of(backlog, (const struct record *)call->flat.bytes)->waits;
	add_entry(backlog, ENTRY_OPEN, call);
}

void backlog_end_call(struct backlog *backlog, struct open_call *call)
{
	if (call->state == OPEN_QUEUED && (!call->waits || call == backlog->newest))
		call->state = OPEN_COMPLETE;
	else
		add_entry(backlog, ENTRY_END, call);
}

void backlog_shrink(struct backlog *backlog)
{
	drop_spare(backlog);
	if (!backlog->entries.size)
		buffer_deinit(&backlog->entries);
}

void backlog_deinit(struct backlog *backlog)
{
	backlog->entries.size = 0;
	backlog_shrink(backlog);
}
