#include "record/window.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	CUTS_PER_FILE = 32,
	/* Dropping a quarter at a time, each byte is copied three times. */
	DROPPED_SHARE = 4
};

/* How much of the file comes before a block of events, and how much of that lasts. */
struct cut {
	uint64_t offset, lasting_size;
};

static uint64_t saving_of(const struct cut *cut)
{
	return cut->offset - cut->lasting_size;
}

static void note_cut(struct window *window)
{
	const struct cut *cuts = BUFFER_ELEMENTS(&window->cuts, struct cut);
	size_t count = BUFFER_COUNT(&window->cuts, struct cut);
	struct cut cut = { window->size, window->lasting.size };

	/* The last one is always the newest, and those before it keep their distance. */
	if (count > 1 &&
	    cuts[count - 1].offset - cuts[count - 2].offset < window->max_size / CUTS_PER_FILE)
		window->cuts.size -= sizeof(cut);
	BUFFER_PUSH(&window->cuts, cut);
}

/* Returns false, with errno set, on failure. */
static bool fill_copy(const struct window *window, const struct cut *cut, int copy)
{
	AUTO_FREE char *path = format_string("/proc/self/fd/%d", window->destination->fd);
	AUTO_CLOSE int original = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	ssize_t moved = 0;

	if (original < 0 || fstat(original, &status))
		return false;
	if (status.st_uid != geteuid() && fchown(copy, status.st_uid, status.st_gid))
		return false;
	for (size_t done = 0; done < cut->lasting_size; done += (size_t)moved)
		if ((moved = write(copy, window->lasting.bytes + done, cut->lasting_size - done)) <
		    0)
			return false;
	for (off_t offset = (off_t)cut->offset; moved > 0;)
		moved = sendfile(copy, original, &offset, window->size);
	return !moved;
}

static struct error *replace_file(const struct window *window, const struct cut *cut)
{
	struct destination *destination = window->destination;
	AUTO_FREE char *path = realpath(destination->name, NULL);
	AUTO_FREE char *copy_path = format_string("%s.XXXXXX", path ?: destination->name);

	TRY(destination_flush(destination));

	AUTO_CLOSE int copy = mkostemp(copy_path, O_CLOEXEC);
	if (copy >= 0 && fill_copy(window, cut, copy) &&
	    !rename(copy_path, path ?: destination->name) &&
	    dup3(copy, destination->fd, O_CLOEXEC) >= 0)
		return NULL;

	struct error *error = failure(
		"cannot copy the newest part of '%s' for --max-size: %m; tracing has stopped",
		destination->name);
	if (copy >= 0)
		unlink(copy_path);
	return error;
}

static struct error *drop_oldest(struct window *window, uint64_t wanted)
{
	struct cut *cuts = BUFFER_ELEMENTS(&window->cuts, struct cut);
	size_t count = BUFFER_COUNT(&window->cuts, struct cut), chosen = 0;

	while (chosen + 1 < count && saving_of(&cuts[chosen]) < wanted)
		chosen++;
	if (!chosen)
		return NULL;
	TRY(replace_file(window, &cuts[chosen]));

	uint64_t saving = saving_of(&cuts[chosen]);
	for (size_t i = chosen; i < count; i++)
		cuts[i - chosen] = (struct cut){ cuts[i].offset - saving, cuts[i].lasting_size };
	window->cuts.size -= chosen * sizeof(*cuts);
	window->size -= saving;
	return NULL;
}

struct error *window_admit(struct window *window, const struct buffer *block, bool is_lasting)
{
	uint64_t needed = window->size + block->size;

	if (!is_lasting)
		note_cut(window);
	if (needed > window->max_size)
		TRY(drop_oldest(window,
				needed - window->max_size + window->max_size / DROPPED_SHARE));
	if (is_lasting)
		buffer_append(&window->lasting, block->bytes, block->size);
	window->size += block->size;
	return NULL;
}

void window_deinit(struct window *window)
{
	buffer_deinit(&window->lasting);
	buffer_deinit(&window->cuts);
}
