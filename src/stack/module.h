/* The files that code comes from, and all that has been worked out about addresses in them. */
#pragma once

#include "stack/find_file.h"
#include "stack/frame_rule.h"

/* One address in a file. */
struct place {
	/* NULL if there is none. */
	const struct frame_rule *rule;
	bool is_function_start;
	/* It is in the few instructions with which a program starts. */
	bool is_at_entry;
	/* The file could not be read, or is no longer what was mapped. */
	bool is_unreadable;
	/* What it shows as, but for the frames' addresses. */
	unsigned frame_count;
	const struct stored_run {
		const char *bytes;
		size_t size;
	} * frames;
};

/* A zeroed one is empty. */
struct modules {
	struct module *by_id;
	/* Those whose file is open, the least recently used first. */
	struct module *open;
	unsigned open_count;
};

void modules_deinit(struct modules *modules);
void modules_add_name(struct modules *modules, const struct file_record *record);
/* Returns NULL if the file's description has not come. Modules last as long as the set does. */
struct module *modules_find(struct modules *modules, uint64_t id);

/*
 * `offset` is into the file. If `is_return`, what counts is the call that ends there. The place
 * lasts until the next one is asked for.
 */
const struct place *module_place(struct modules *modules, struct module *module,
				 struct sighting *sighting, uint64_t offset, bool is_return);
