#include "live/holder.h"

#include <bpf/libbpf.h>
#include <poll.h>
#include <sys/ptrace.h>

#include "base/file.h"
#include "base/memory.h"

enum {
	CHECK_MS = 5
};

static bool is_pressed(const struct holder *holder, unsigned divisor)
{
	return spool_is_full(holder->drainers->spool) ||
	       drainers_worst_fill(holder->drainers) >= holder->drainers->ring_size / divisor;
}

/* A task that has gone to sleep since it asked could see EINTR, and will ask again anyway. */
static bool is_running(pid_t tid)
{
	AUTO_FREE char *status = read_file("/proc/%d/status", tid);

	return !status || strstr(status, "\nState:\tR");
}

static int seize(void *argument, void *request, size_t size)
{
	struct holder *holder = argument;
	pid_t tid = *(const pid_t *)request;

	(void)size;
	/* If ptrace is refused, the kernel's brake still slows the task to a crawl. */
	if (is_pressed(holder, HOLD_DIVISOR) && is_running(tid) &&
	    !ptrace(PTRACE_SEIZE, tid, 0, 0)) {
		ptrace(PTRACE_INTERRUPT, tid, 0, 0);
		holder->has_seized = true;
	}
	return 0;
}

/* Returns false if the holder is to stop. */
static bool wait_for_request(const struct holder *holder, int timeout_ms)
{
	struct pollfd fds[] = { { holder->stop, POLLIN, 0 },
				{ ring_buffer__epoll_fd(holder->requests), POLLIN, 0 } };

	poll(fds, COUNT_OF(fds), timeout_ms);
	return !fds[0].revents;
}

/* When a tracer thread ends, the kernel lets its tasks go, with their signals intact. */
static void *hold_once(void *argument)
{
	struct holder *holder = argument;

	holder->has_seized = false;
	do
		ring_buffer__consume(holder->requests);
	while (holder->has_seized && is_pressed(holder, BRAKE_DIVISOR) &&
	       wait_for_request(holder, CHECK_MS));
	return NULL;
}

static void *hold_repeatedly(void *argument)
{
	struct holder *holder = argument;

	raise_priority();
	while (wait_for_request(holder, -1)) {
		struct thread tracer;
		struct error *error = thread_start(&tracer, "calltap-hold", hold_once, holder);

		if (error) {
			error_report(error);
			break;
		}
		thread_join(&tracer);
	}
	return NULL;
}

struct error *holder_start(struct holder *holder, struct drainers *drainers, int requests_fd)
{
	*holder = (struct holder){ .drainers = drainers, .stop = -1 };
	holder->requests = ring_buffer__new(requests_fd, seize, holder, NULL);
	if (!holder->requests)
		return failure("cannot map the ring of hold requests: %m; try --overflow drop");
	TRY(latch_create(&holder->stop));
	return thread_start(&holder->thread, "calltap-hold", hold_repeatedly, holder);
}

void holder_stop(struct holder *holder)
{
	if (!holder->requests)
		return;
	latch_set(holder->stop);
	thread_join(&holder->thread);
	close_indirect(&holder->stop);
	ring_buffer__free(holder->requests);
	holder->requests = NULL;
}
