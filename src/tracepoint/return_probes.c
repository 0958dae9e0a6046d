#include "tracepoint/return_probes.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/companion.h"
#include "base/file.h"
#include "base/memory.h"
#include "tracepoint/tracefs.h"

enum {
	/* Of calls in flight: the kernel's limit for one probe, and calltap's for all. */
	MOST_CALLS = 4096,
	CALLS_IN_ALL = 256 << 10,
	LEAST_CALLS = 64,
	RETRY_MS = 20,
	MOST_RETRIES = 3000,
};

static struct {
	/* tracefs's directory of that name, and a pipe that the remover reads. */
	int events, lifeline;
	pid_t remover;
	/* Of the group, and the start of each probe's. */
	char name[32];
	unsigned defined, calls_each;
} set;

/* Returns false, with errno set, on failure. */
static bool tell_kernel(const char *command)
{
	/* Without O_APPEND, opening it could remove everyone's. */
	AUTO_CLOSE int file =
		openat(set.events, "../kprobe_events", O_WRONLY | O_APPEND | O_CLOEXEC);

	return file >= 0 && write(file, command, strlen(command)) >= 0;
}

static _Noreturn void become_remover(int lifeline, const char *removal)
{
	char unused;

	become_companion("calltap-clean", lifeline, set.events);
	set.events = COMPANION_SECOND_FD;
	while (read(COMPANION_FIRST_FD, &unused, 1) < 0)
		continue;
	/* A killed calltap's events may take a while to close. */
	for (int tries = 0; !tell_kernel(removal) && errno == EBUSY && tries < MOST_RETRIES;
	     tries++)
		poll(NULL, 0, RETRY_MS);
	_exit(0);
}

struct error *return_probes_begin(size_t count)
{
	uint64_t number = 0;
	int ends[2];

	TRY(tracefs_open(&set.events));
	if (getrandom(&number, sizeof(number), GRND_INSECURE) < 0 || pipe2(ends, O_CLOEXEC))
		return failure("cannot set up return probes: %m; check `ulimit -n`");
	snprintf(set.name, sizeof(set.name), "calltap_%016" PRIx64, number);
	set.calls_each = MAX(LEAST_CALLS, MIN(MOST_CALLS, CALLS_IN_ALL / count));
	set.lifeline = ends[1];

	AUTO_FREE char *removal = format_string("-:%s/\n", set.name);
	AUTO_CLOSE int lifeline = ends[0];
	pid_t remover = fork();

	if (!remover)
		become_remover(lifeline, removal);
	if (remover < 0)
		return failure("cannot set up return probes: %m; check `ulimit -u`");
	set.remover = remover;
	return NULL;
}

pid_t return_probes_remover(void)
{
	return set.remover;
}

uint64_t return_probe_define(const char *symbol, uint64_t offset)
{
	AUTO_FREE char *event = format_string("%s/%s_%u", set.name, set.name, set.defined++);
	AUTO_FREE char *definition = format_string("r%u:%s %s%s%#" PRIx64 "\n", set.calls_each,
						   event, symbol ?: "", symbol ? "+" : "", offset);

	/* The kernel would take what follows as arguments, or as another definition. */
	errno = ENOENT;
	if ((symbol && strpbrk(symbol, " \t\r\n")) || !tell_kernel(definition))
		return 0;

	AUTO_FREE char *id = read_file_at(set.events, "%s/id", event);
	return id ? strtoull(id, NULL, 10) : 0;
}

/* Each line has a probe's name, its hits and its misses. */
uint64_t return_probes_count_misses(void)
{
	AUTO_FREE char *profile =
		set.defined ? read_file_at(set.events, "../kprobe_profile") : NULL;
	uint64_t total = 0;

	for (char *rest = profile, *line; (line = strsep(&rest, "\n"));)
		if (strstr(line, set.name) && strrchr(line, ' '))
			total += strtoull(strrchr(line, ' '), NULL, 10);
	return total;
}

void return_probes_end(void)
{
	if (!set.remover)
		return;
	close(set.lifeline);
	close(set.events);
	waitpid(set.remover, NULL, 0);
	memset(&set, 0, sizeof(set));
}
