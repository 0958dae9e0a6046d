/* Compiled objects, kept where only the effective user can reach them. A failure is only a miss. */
#pragma once

#include <time.h>

#include "base/buffer.h"

struct cache_key {
	/* Which compilation it is. A newer object for it replaces the older. */
	struct buffer command;
	/* All else that it depends on, besides the files that it reads. */
	struct buffer setting;
};

void cache_key_deinit(struct cache_key *key);

bool cache_find(const struct cache_key *key, struct buffer *object);
/* `inputs` are the paths of the files that were read since `start`, each with its NUL. */
void cache_store(const struct cache_key *key, const struct buffer *inputs, struct timespec start,
		 const struct buffer *object);
