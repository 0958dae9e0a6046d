#include "event/flatten.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <stdio.h>

#include "base/memory.h"

enum {
	PID_FS_MAGIC_NUMBER = 0x50494446
};

static const char deleted[] = " (deleted)";

size_t size_without_deleted(const char *path, size_t size)
{
	size_t mark = strlen(deleted);

	return size > mark && !memcmp(path + size - mark, deleted, mark) ? size - mark : size;
}

void path_cache_deinit(struct path_cache *cache)
{
	for (int slot = 0; slot < FD_CACHE_SLOTS; slot++)
		buffer_deinit(&cache->paths[slot]);
}

static void append_numbered(struct buffer *path, const char *kind, uint64_t inode)
{
	char number[32];

	snprintf(number, sizeof(number), ":[%" PRIu64 "]", inode);
	buffer_append_string(path, kind);
	buffer_append_string(path, number);
}

/* The names that /proc/PID/fd gives. */
static void name_pseudo_file(const struct file_identity *file, const char *name,
			     struct buffer *path)
{
	switch (file->magic) {
	case PIPEFS_MAGIC:
		append_numbered(path, "pipe", file->inode);
		break;
	case SOCKFS_MAGIC:
		append_numbered(path, "socket", file->inode);
		break;
	case NSFS_MAGIC:
		append_numbered(path, name, file->inode);
		break;
	case PID_FS_MAGIC_NUMBER:
		buffer_append_string(path, "anon_inode:[pidfd]");
		break;
	case ANON_INODE_FS_MAGIC:
		buffer_append_string(path, "anon_inode:");
		buffer_append_string(path, name);
		break;
	case DMA_BUF_MAGIC:
		buffer_append_string(path, "/dmabuf:");
		break;
	default:
		buffer_append_char(path, '/');
		buffer_append_string(path, name);
		buffer_append_string(path, deleted);
	}
}

/* `names` run from the file up to the root, each with its NUL. */
static void name_file(const struct file_identity *file, const char *names, const char *end,
		      struct buffer *path)
{
	if (names == end)
		buffer_append_char(path, '/');
	while (end > names) {
		const char *previous = memrchr(names, '\0', (size_t)(end - 1 - names));
		const char *name = previous ? previous + 1 : names;

		buffer_append_char(path, '/');
		buffer_append(path, name, (size_t)(end - 1 - name));
		end = name;
	}
	if (file->flags & FILE_DELETED)
		buffer_append_string(path, deleted);
}

static void remember_path(const struct chunk *chunk, struct buffer *path)
{
	const struct file_identity *file = (const void *)chunk->bytes;
	const char *names = (const char *)(file + 1), *end = (char *)chunk->bytes + chunk->size;

	path->size = 0;
	if (chunk->status != CHUNK_WHOLE)
		return;
	if (file->flags & FILE_PSEUDO)
		name_pseudo_file(file, names, path);
	else
		name_file(file, names, end, path);
}

/* Copies a chunk and those that continue it to the end of `flat`, and returns the one after. */
static const struct chunk *join_pieces(const struct chunk *piece, const struct chunk *end,
				       struct buffer *flat)
{
	size_t start = flat->size;

	buffer_append(flat, piece, sizeof(*piece) + piece->size);
	for (piece = next_chunk(piece); piece < end && piece->kind == CHUNK_MORE;
	     piece = next_chunk(piece)) {
		buffer_append(flat, piece->bytes, piece->size);

		struct chunk *joined = (struct chunk *)(flat->bytes + start);
		joined->size += piece->size;
		joined->status = piece->status;
	}
	return piece;
}

static void append_path(uint64_t fd, const struct buffer *path, struct buffer *flat)
{
	struct chunk header = { fd, (uint32_t)path->size, CHUNK_PATH, CHUNK_WHOLE };

	if (!path->size)
		return;
	BUFFER_PUSH(flat, header);
	buffer_append(flat, path->bytes, path->size);
}

void flatten_chunks(struct path_cache *cache, const void *chunks, size_t size, struct buffer *flat)
{
	const struct chunk *end = (const void *)((const char *)chunks + size), *following;

	for (const struct chunk *chunk = chunks; chunk < end; chunk = following) {
		struct buffer *path = &cache->paths[chunk->key % FD_CACHE_SLOTS];
		size_t start = flat->size;

		following =
			chunk->kind == CHUNK_SAME_FD ? chunk + 1 : join_pieces(chunk, end, flat);
		if (chunk->kind == CHUNK_FD) {
			remember_path((struct chunk *)(flat->bytes + start), path);
			flat->size = start;
		}
		if (chunk->kind == CHUNK_FD || chunk->kind == CHUNK_SAME_FD)
			append_path(chunk->key, path, flat);
		memset(buffer_reserve(flat, sizeof(uint64_t)), 0, sizeof(uint64_t));
		flat->size = round_up(flat->size, sizeof(uint64_t));
	}
}
