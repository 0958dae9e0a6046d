#include "base/thread.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

struct error *thread_start(struct thread *thread, const char *name, void *(*run)(void *),
			   void *argument)
{
	errno = pthread_create(&thread->handle, NULL, run, argument);
	if (errno)
		return failure("cannot start a thread: %m; check `ulimit -u`");
	thread->is_running = true;
	pthread_setname_np(thread->handle, name);
	return NULL;
}

void *thread_join(struct thread *thread)
{
	void *result = NULL;

	if (thread->is_running)
		pthread_join(thread->handle, &result);
	thread->is_running = false;
	return result;
}

struct jobs {
	void (*job)(void *argument, size_t index);
	void *argument;
	size_t count, next;
};

static void *take_jobs(void *argument)
{
	struct jobs *jobs = argument;

	for (size_t index;
	     (index = __atomic_fetch_add(&jobs->next, 1, __ATOMIC_RELAXED)) < jobs->count;)
		jobs->job(jobs->argument, index);
	return NULL;
}

void run_side_by_side(void (*job)(void *argument, size_t index), void *argument, size_t count,
		      size_t most_threads)
{
	AUTO_FREE struct thread *threads = allocate(most_threads * sizeof(*threads));
	struct jobs jobs = { job, argument, count };

	/* What a thread that cannot start would have done falls to the others. */
	for (size_t i = 1; i < most_threads && i < count; i++)
		error_destroy(thread_start(&threads[i], "calltap-work", take_jobs, &jobs));
	take_jobs(&jobs);
	for (size_t i = 0; i < most_threads; i++)
		thread_join(&threads[i]);
}

void raise_share(void)
{
	setpriority(PRIO_PROCESS, (id_t)gettid(), PRIO_MIN);
}

bool raise_priority(void)
{
	/* The start of the kernel's struct sched_attr, whose header clashes with the C library's.
	 */
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t slice_ns, deadline, period;
	} short_slice = { sizeof(short_slice), SCHED_OTHER, .slice_ns = 100000 };

	if (!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }))
		return true;
	raise_share();
	/* It needs no privilege, and from Linux 6.12 on makes a thread run soon after it wakes. */
	short_slice.nice = getpriority(PRIO_PROCESS, (id_t)gettid());
	syscall(SYS_sched_setattr, 0, &short_slice, 0);
	return false;
}

void shared_lock_init(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
	pthread_mutex_init(lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

struct error *latch_create(int *latch)
{
	*latch = eventfd(0, EFD_CLOEXEC);
	return *latch < 0 ? failure("cannot create an eventfd: %m; check `ulimit -n`") : NULL;
}

void latch_set(int latch)
{
	eventfd_write(latch, 1);
}

bool latch_wait(int latch, int timeout_ms)
{
	return poll(&(struct pollfd){ latch, POLLIN, 0 }, 1, timeout_ms) > 0;
}
