/* A program that plays one of several scenarios, named by its first argument. */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "calls/expect.h"

struct scenario {
	const char *name;
	/* Gets the arguments after the name. */
	void (*play)(char **arguments);
};

/* Each program defines it, and ends it with a null name. */
extern const struct scenario scenarios[];

#define SCENARIO(function)          \
	{                           \
#function, function \
	}

pthread_t start_thread(void *(*run)(void *), void *argument);
long number_from(const char *text);
/* Tells the test that this point is reached. */
void announce(const char *line);
/* Returns when the test writes a line or closes standard input. */
void wait_for_test(void);
/* Returns once the thread is asleep. */
void wait_until_asleep(pid_t tid);
/* Makes a call that a trace is sure to have only from here: lseek(-1, number, 0). */
void mark(long number);
