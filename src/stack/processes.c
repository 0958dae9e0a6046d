#include "stack/processes.h"

#include <unistd.h>

void processes_deinit(struct processes *processes)
{
	for (size_t slot = 0; slot < PROCESS_SLOTS; slot++) {
		buffer_deinit(&processes->slots[slot][0].mappings);
		buffer_deinit(&processes->slots[slot][1].mappings);
	}
}

const struct process *process_find(const struct processes *processes, uint32_t pid)
{
	const struct process *slot = processes->slots[pid % PROCESS_SLOTS];

	if (slot[0].pid == pid)
		return &slot[0];
	return slot[1].pid == pid ? &slot[1] : NULL;
}

static struct process *take_slot(struct processes *processes, uint32_t pid)
{
	struct process *slot = processes->slots[pid % PROCESS_SLOTS], older = slot[1];

	if (slot[0].pid == pid)
		return slot;
	if (older.pid != pid)
		older.mappings.size = 0;
	older.pid = pid;
	slot[1] = slot[0];
	slot[0] = older;
	return slot;
}

/* The place of the first mapping that ends after the address. */
static size_t first_beyond(const struct buffer *mappings, uint64_t address)
{
	size_t low = 0, high = BUFFER_COUNT(mappings, struct mapping);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (BUFFER_ELEMENTS(mappings, struct mapping)[middle].where.end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct mapping *mapping_at(const struct process *process, uint64_t address)
{
	size_t index = process ? first_beyond(&process->mappings, address) : 0;

	if (!process || index == BUFFER_COUNT(&process->mappings, struct mapping))
		return NULL;

	struct mapping *mapping = BUFFER_ELEMENTS(&process->mappings, struct mapping) + index;
	return mapping->where.start <= address ? mapping : NULL;
}

/* It takes the place of all that it overlaps. */
static void insert(struct buffer *mappings, const struct mapping *mapping)
{
	size_t count = BUFFER_COUNT(mappings, struct mapping);
	size_t first = first_beyond(mappings, mapping->where.start), after = first;

	buffer_reserve(mappings, sizeof(*mapping));

	struct mapping *all = BUFFER_ELEMENTS(mappings, struct mapping);
	while (after < count && all[after].where.start < mapping->where.end)
		after++;
	if (after != first + 1)
		memmove(all + first + 1, all + after, (count - after) * sizeof(*all));
	all[first] = *mapping;
	mappings->size = (first + 1 + count - after) * sizeof(*all);
}

static void drop_unseen(struct buffer *mappings, uint64_t since)
{
	size_t kept = 0;

	BUFFER_FOR_EACH (const struct mapping, mapping, mappings)
		if (mapping->seen_time >= since)
			BUFFER_ELEMENTS(mappings, struct mapping)[kept++] = *mapping;
	mappings->size = kept * sizeof(struct mapping);
}

void processes_add_mapping(struct processes *processes, const struct mapping_record *record)
{
	struct buffer *mappings = &take_slot(processes, record->head.pid)->mappings;
	struct mapping mapping = { { record->head.pid, record->start, record->end },
				   record->page_offset * (uint64_t)getpagesize(),
				   record->file_id,
				   .seen_time = record->head.time };

	if (record->end)
		insert(mappings, &mapping);
	else
		drop_unseen(mappings, record->start);
}
