/* Threads, and flags by which they wake each other. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "base/error.h"

struct thread {
	pthread_t handle;
	bool is_running;
};

struct error *thread_start(struct thread *thread, const char *name, void *(*run)(void *),
			   void *argument);
/* Returns what it returned, or NULL if it is not running. */
void *thread_join(struct thread *thread);

/* Runs the job for each index below `count`, in order but on up to so many threads at once. */
void run_side_by_side(void (*job)(void *argument, size_t index), void *argument, size_t count,
		      size_t most_threads);

/* Asks for the largest share of CPU time that an ordinary thread can have. */
void raise_share(void);
/* Asks for real-time priority for the calling thread, or else for the most that it may have. */
bool raise_priority(void);

/* A lock that a real-time thread shares with ordinary ones. */
void shared_lock_init(pthread_mutex_t *lock);

/* A latch is an fd that becomes readable once it is set, and stays so. */
struct error *latch_create(int *latch);
void latch_set(int latch);
bool latch_wait(int latch, int timeout_ms);
