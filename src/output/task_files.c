#include "output/task_files.h"

#include <libgen.h>
#include <unistd.h>
#include <uthash.h>

#include "base/memory.h"

enum {
	MOST_PENDING = 1 << 20,
	/* The kernel's PID_MAX_LIMIT. */
	TID_COUNT = 4 << 20
};

struct task_file {
	uint32_t tid;
	char *path;
	struct destination destination;
	UT_hash_handle hh;
};

struct task_files {
	const char *prefix;
	bool appends;
	struct task_file *open, *current;
	/* In all files but the current one. */
	size_t pending;
	/* A bit for each tid. A task whose id was used before adds to that file. */
	uint8_t was_opened[TID_COUNT / 8];
};

struct task_files *task_files_create(const char *prefix, bool appends)
{
	struct task_files *files = allocate(sizeof(*files));

	files->prefix = prefix;
	files->appends = appends;
	return files;
}

struct error *task_files_check(const char *prefix)
{
	AUTO_FREE char *path = format_string("%s.PID", prefix);

	if (eaccess(dirname(path), W_OK | X_OK))
		return failure(
			"cannot create '%s.PID' for the trace: %m; name another file with -o",
			prefix);
	return NULL;
}

static void close_file(struct task_file *file)
{
	destination_close(&file->destination);
	free(file->path);
	free(file);
}

void task_files_destroy(struct task_files *files)
{
	if (!files)
		return;

	struct task_file *file = files->open;
	HASH_CLEAR(hh, files->open);
	for (struct task_file *following; file; file = following) {
		following = file->hh.next;
		close_file(file);
	}
	free(files);
}

static struct error *open_file(struct task_files *files, uint32_t tid)
{
	struct task_file *file = files->current = allocate(sizeof(*file));
	uint8_t *byte = &files->was_opened[tid % TID_COUNT / 8], bit = 1 << tid % 8;
	bool appends = files->appends || *byte & bit;

	*byte |= bit;
	file->tid = tid;
	file->path = format_string("%s.%u", files->prefix, tid);
	HASH_ADD(hh, files->open, tid, sizeof(tid), file);
	TRY(destination_open(&file->destination, file->path, appends));
	return destination_begin(&file->destination);
}

struct error *task_files_begin_event(struct task_files *files, const struct record *record,
				     struct buffer **out)
{
	HASH_FIND(hh, files->open, &record->tid, sizeof(record->tid), files->current);
	if (!files->current)
		TRY(open_file(files, record->tid));
	*out = &files->current->destination.pending;
	files->pending -= (*out)->size;
	return NULL;
}

static struct error *end_file(struct task_files *files, uint32_t tid)
{
	struct task_file *file;

	HASH_FIND(hh, files->open, &tid, sizeof(tid), file);
	if (!file)
		return NULL;
	files->pending -= file->destination.pending.size;
	TRY(destination_flush(&file->destination));
	HASH_DEL(files->open, file);
	close_file(file);
	return NULL;
}

struct error *task_files_end_event(struct task_files *files, const struct record *record)
{
	files->pending += files->current->destination.pending.size;
	if (record->kind == RECORD_EXIT)
		TRY(end_file(files,
			     ((const struct exit_record *)record)->successor ?: record->tid));
	return files->pending < MOST_PENDING ? NULL : task_files_flush(files);
}

struct error *task_files_flush(struct task_files *files)
{
	for (struct task_file *file = files->open; file && files->pending; file = file->hh.next) {
		files->pending -= file->destination.pending.size;
		TRY(destination_flush(&file->destination));
		/* Or each of thousands of threads would keep room for its busiest moment. */
		buffer_deinit(&file->destination.pending);
	}
	return NULL;
}
