#include "base/thread.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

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

void thread_join(struct thread *thread)
{
	if (thread->is_running)
		pthread_join(thread->handle, NULL);
	thread->is_running = false;
}

bool raise_priority(void)
{
	if (!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }))
		return true;
	/* A container that refuses real-time priority often allows this. */
	setpriority(PRIO_PROCESS, (id_t)gettid(), PRIO_MIN);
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
