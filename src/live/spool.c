#include "live/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utlist.h>

#include "base/memory.h"
#include "base/thread.h"

enum {
	MOST_MEMORY = 40 << 20,
	RESERVE = 32 << 20
};

/* Blocks of one medium. All sizes are counts of blocks. */
struct pool {
	struct block *free;
	size_t created;
	size_t used;
	size_t limit;
};

struct spool {
	pthread_mutex_t lock;
	size_t block_size;
	struct pool memory, file;
	size_t reserve;
	int fd;
	/* While full: how many blocks were in use when it filled. */
	size_t filled_at;
	uint32_t *flag;
};

struct spool *spool_create(size_t block_size, uint64_t limit, bool has_reserve)
{
	struct spool *spool = allocate(sizeof(*spool));
	size_t blocks = MAX(1, limit / block_size);

	shared_lock_init(&spool->lock);
	spool->block_size = block_size;
	spool->memory.limit = MIN(blocks, MOST_MEMORY / block_size);
	spool->file.limit = blocks - spool->memory.limit;
	spool->reserve = has_reserve ? RESERVE / block_size : 0;
	spool->fd = -1;
	return spool;
}

static void free_blocks(struct block *blocks)
{
	struct block *block, *following;

	LL_FOREACH_SAFE (blocks, block, following) {
		free(block->bytes);
		free(block);
	}
}

/* Freeing takes a while, for which no drainer must wait. */
void spool_shrink(struct spool *spool)
{
	int file = -1;

	pthread_mutex_lock(&spool->lock);

	struct block *in_memory = spool->memory.free, *in_file = NULL;
	spool->memory.free = NULL;
	if (!spool->file.used) {
		in_file = spool->file.free;
		spool->file = (struct pool){ .limit = spool->file.limit };
		file = spool->fd;
		spool->fd = -1;
	}
	pthread_mutex_unlock(&spool->lock);
	free_blocks(in_memory);
	free_blocks(in_file);
	close_indirect(&file);
}

void spool_destroy(struct spool *spool)
{
	if (!spool)
		return;
	free_blocks(spool->memory.free);
	free_blocks(spool->file.free);
	close_indirect(&spool->fd);
	free(spool);
}

static void update_fullness(struct spool *spool)
{
	size_t used = spool->memory.used + spool->file.used;

	if (spool->memory.used >= spool->memory.limit && spool->file.used >= spool->file.limit)
		spool->filled_at = spool->filled_at ?: used;
	else if (used <= spool->filled_at / 2)
		spool->filled_at = 0;
	if (spool->flag)
		__atomic_store_n(spool->flag, spool->filled_at != 0, __ATOMIC_RELAXED);
}

void spool_report_to(struct spool *spool, uint32_t *flag)
{
	pthread_mutex_lock(&spool->lock);
	spool->flag = flag;
	pthread_mutex_unlock(&spool->lock);
}

bool spool_is_full(struct spool *spool)
{
	pthread_mutex_lock(&spool->lock);

	bool is_full = spool->filled_at;
	pthread_mutex_unlock(&spool->lock);
	return is_full;
}

const char *spool_directory(void)
{
	const char *chosen = getenv("TMPDIR");

	/* /tmp is often memory. */
	return chosen && *chosen ? chosen : "/var/tmp";
}

int spool_open_file(void)
{
	return open(spool_directory(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
}

static void open_file(struct spool *spool)
{
	struct statvfs disk;

	spool->fd = spool_open_file();
	if (spool->fd < 0 || fstatvfs(spool->fd, &disk))
		spool->file.limit = 0;
	else
		spool->file.limit = MIN(spool->file.limit,
					disk.f_bavail * disk.f_frsize / 2 / spool->block_size);
}

static struct pool *pool_with_room(struct spool *spool)
{
	if (spool->memory.used < spool->memory.limit)
		return &spool->memory;
	if (spool->fd < 0 && spool->file.limit)
		open_file(spool);
	if (spool->file.used < spool->file.limit)
		return &spool->file;
	return spool->memory.used < spool->memory.limit + spool->reserve ? &spool->memory : NULL;
}

static struct block *claim_block(struct spool *spool)
{
	pthread_mutex_lock(&spool->lock);

	struct pool *pool = pool_with_room(spool);
	struct block *block = pool ? pool->free : NULL;

	if (block) {
		pool->free = block->next;
	} else if (pool) {
		block = allocate(sizeof(*block));
		block->offset = (off_t)(pool->created++ * spool->block_size);
		block->bytes = pool == &spool->memory ? reallocate(NULL, spool->block_size) : NULL;
	}
	if (pool)
		pool->used++;
	update_fullness(spool);
	pthread_mutex_unlock(&spool->lock);
	return block;
}

static void release_block(struct spool *spool, struct block *block, bool is_usable)
{
	struct pool *pool = block->bytes ? &spool->memory : &spool->file;

	pthread_mutex_lock(&spool->lock);
	pool->used--;
	if (is_usable) {
		LL_PREPEND(pool->free, block);
	} else {
		/* The disk is full: what has been written is all that there will be. */
		pool->limit = MIN(pool->limit, pool->used);
		free(block);
	}
	update_fullness(spool);
	pthread_mutex_unlock(&spool->lock);
}

struct block *spool_store(struct spool *spool, const void *bytes, size_t size)
{
	struct block *block;

	while ((block = claim_block(spool))) {
		if (block->bytes)
			memcpy(block->bytes, bytes, size);
		if (block->bytes ||
		    pwrite(spool->fd, bytes, size, block->offset) == (ssize_t)size) {
			*block = (struct block){ .size = size, block->bytes, block->offset };
			return block;
		}
		release_block(spool, block, false);
	}
	return NULL;
}

struct error *spool_retrieve(struct spool *spool, struct block *block, char **bytes)
{
	struct error *error = NULL;

	if (block->bytes) {
		char *spare = *bytes;

		*bytes = block->bytes;
		block->bytes = spare;
	} else if (pread(spool->fd, *bytes, block->size, block->offset) != (ssize_t)block->size) {
		error = failure("cannot read the spool's file back: %m; tracing has stopped (set "
				"TMPDIR to use another disk)");
	}
	release_block(spool, block, true);
	return error;
}
