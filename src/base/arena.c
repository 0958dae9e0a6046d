#include "base/arena.h"

#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
	BLOCK_SIZE = 64 << 10
};

struct arena_block {
	struct arena_block *older;
	char bytes[];
};

void *arena_allocate(struct arena *arena, size_t size)
{
	size = round_up(size, sizeof(void *));
	if (!arena->newest || size > arena->left) {
		arena->left = MAX(size, BLOCK_SIZE);

		struct arena_block *block = allocate(sizeof(*block) + arena->left);
		block->older = arena->newest;
		arena->newest = block;
	}
	arena->left -= size;
	return arena->newest->bytes + arena->left;
}

void *arena_copy(struct arena *arena, const void *source, size_t size)
{
	void *copy = arena_allocate(arena, size);

	return size ? memcpy(copy, source, size) : copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = format_string_v(format, arguments);
	va_end(arguments);
	return arena_copy(arena, text, strlen(text) + 1);
}

void arena_deinit(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *older = arena->newest->older;

		free(arena->newest);
		arena->newest = older;
	}
}
