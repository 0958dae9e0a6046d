#include "record/progress.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

#define ERASE_LINE "\r\33[K"

enum {
	FIRST_DELAY_MS = 500,
	INTERVAL_MS = 200
};

void progress_init(struct progress *progress, const struct reader *reader, struct printer *printer)
{
	int output = printer->destination->fd;
	struct stat status;

	*progress = (struct progress){ reader, printer, .shares_terminal = isatty(output) };
	if (!fstat(fileno(reader->blocks.file), &status) && S_ISREG(status.st_mode))
		progress->size = (uint64_t)status.st_size;
	/* A pipe's reader, such as a pager, may be using the terminal. */
	if (isatty(STDERR_FILENO) && !fstat(output, &status) && !S_ISFIFO(status.st_mode))
		progress->due = monotonic_ns() + FIRST_DELAY_MS * NS_PER_MS;
}

void progress_update(struct progress *progress)
{
	const struct reader *reader = progress->reader;

	if (!progress->due || monotonic_ns() < progress->due)
		return;
	progress->due = monotonic_ns() + INTERVAL_MS * NS_PER_MS;
	progress->is_drawn = true;
	if (progress->shares_terminal)
		printer_write_pending(progress->printer);
	fprintf(stderr, ERASE_LINE "calltap: %" PRIu64 " events replayed",
		reader->events - reader->dropped_events);
	if (progress->size)
		fprintf(stderr, " (%" PRIu64 "%%)",
			MIN(100, 100 * reader->blocks.end / progress->size));
	/* So it stays until the next lines come, however long that takes. */
	if (progress->shares_terminal)
		buffer_append_string(&progress->printer->destination->pending, ERASE_LINE);
}

void progress_erase(struct progress *progress)
{
	if (progress->is_drawn && !progress->shares_terminal)
		fputs(ERASE_LINE, stderr);
}
