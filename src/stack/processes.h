/* Where each process has its code, as of the point that the timeline has reached. */
#pragma once

#include "stack/module.h"

struct mapping {
	struct sighting where;
	uint64_t offset;
	uint64_t file_id;
	/* NULL until it is first needed. */
	struct module *module;
	uint64_t seen_time;
};

struct process {
	uint32_t pid;
	/* An array of struct mapping, by address. */
	struct buffer mappings;
};

/*
 * The kernel describes a process again once another has taken its slot, so nothing need be kept
 * for longer, or be freed at an exit. The one before stays for events that were under way.
 */
struct processes {
	struct process slots[PROCESS_SLOTS][2];
};

void processes_deinit(struct processes *processes);
void processes_add_mapping(struct processes *processes, const struct mapping_record *record);
/* These return NULL if there is none. */
const struct process *process_find(const struct processes *processes, uint32_t pid);
struct mapping *mapping_at(const struct process *process, uint64_t address);
