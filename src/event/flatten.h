/* Makes a call's chunks stand alone: pieces are joined, and each fd gets its path. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"

/* Mirrors one task's cache in the kernel. An empty path is unknown. */
struct path_cache {
	struct buffer paths[FD_CACHE_SLOTS];
};

void path_cache_deinit(struct path_cache *cache);

/* The size of an fd's path without the mark of a file that has been unlinked. */
size_t size_without_deleted(const char *path, size_t size);

/* Appends the flattened form of `size` bytes of chunks to `flat`. */
void flatten_chunks(struct path_cache *cache, const void *chunks, size_t size, struct buffer *flat);
