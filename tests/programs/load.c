/* Scenarios that make many calls, threads or processes. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

static long calls_each, bytes_each;
static int null_fd;
static pthread_barrier_t barrier;

static void *write_numbered(void *unused)
{
	char *bytes = calloc(1, (size_t)bytes_each);

	pthread_barrier_wait(&barrier);
	for (long number = 0; number < calls_each; number++)
		REQUIRE(pwrite(null_fd, bytes, (size_t)bytes_each, number) == bytes_each);
	free(bytes);
	return unused;
}

static void run_threads(long count, void *(*run)(void *))
{
	pthread_t *threads = calloc((size_t)count, sizeof(*threads));

	pthread_barrier_init(&barrier, NULL, (unsigned)count);
	for (long i = 0; i < count; i++)
		threads[i] = start_thread(run, NULL);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
}

/* THREADS CALLS_EACH [BYTES]: each thread calls pwrite64 at the positions 0, 1, 2 and so on. */
static void flood(char **arguments)
{
	calls_each = number_from(arguments[1]);
	bytes_each = arguments[2] ? number_from(arguments[2]) : 1;
	null_fd = open("/dev/null", O_WRONLY);
	run_threads(number_from(arguments[0]), write_numbered);
}

static void flood_on_cue(char **arguments)
{
	announce("ready");
	wait_for_test();
	flood(arguments);
}

static void *sleep_in_epoll(void *unused)
{
	struct epoll_event event;

	epoll_wait(epoll_create1(0), &event, 1, -1);
	REQUIRE(!"epoll_wait was disturbed");
	return unused;
}

/* The same, as a child whose parent and whose sleeping thread would notice any pause. */
static void watched_flood(char **arguments)
{
	pid_t child = fork();
	int status;

	if (!child) {
		start_thread(sleep_in_epoll, NULL);
		flood(arguments);
		exit(EXIT_SUCCESS);
	}
	announce(text("%d", child));
	REQUIRE(waitpid(child, &status, WUNTRACED | WCONTINUED) == child && !status);
	announce("done");
}

static void *mark_together(void *unused)
{
	pthread_barrier_wait(&barrier);
	mark(1);
	pthread_barrier_wait(&barrier);
	return unused;
}

/* COUNT threads that all live at once. */
static void many_threads(char **arguments)
{
	run_threads(number_from(arguments[0]), mark_together);
}

/* COUNT processes, one after the other. */
static void many_processes(char **arguments)
{
	for (long i = 0; i < number_from(arguments[0]); i++) {
		pid_t child = fork();

		if (!child) {
			mark(i);
			_exit(close(open("/dev/null", O_RDONLY)));
		}
		REQUIRE(waitpid(child, NULL, 0) == child);
	}
}

static void *mark_once(void *number)
{
	mark(*(long *)number);
	return NULL;
}

/* Starts threads that mark 0, 1, 2 and so on, until the test says to stop. */
static void thread_churn(char **arguments)
{
	long number = 0;
	char byte;

	(void)arguments;
	announce("ready");
	fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
	for (; read(STDIN_FILENO, &byte, 1) < 0 && errno == EAGAIN; number++)
		pthread_join(start_thread(mark_once, &number), NULL);
	announce(text("%ld", number));
}

static void *read_seven(void *ends)
{
	char bytes[7];
	pid_t tid = gettid();

	REQUIRE(write(((int *)ends)[3], &tid, sizeof(tid)) == sizeof(tid));
	REQUIRE(read(((int *)ends)[0], bytes, sizeof(bytes)) == sizeof(bytes));
	return NULL;
}

/* COUNT: so many threads are asleep at once in reads that return 7. */
static void sleeping_readers(char **arguments)
{
	long count = number_from(arguments[0]);
	pthread_t threads[count];
	int ends[4];
	pid_t tid;

	REQUIRE(!pipe(ends) && !pipe(ends + 2));
	for (long i = 0; i < count; i++) {
		threads[i] = start_thread(read_seven, ends);
		REQUIRE(read(ends[2], &tid, sizeof(tid)) == sizeof(tid));
		wait_until_asleep(tid);
	}
	for (long i = 0; i < count; i++)
		REQUIRE(write(ends[1], "1234567", 7) == 7);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

const struct scenario scenarios[] = {
	SCENARIO(flood),
	SCENARIO(flood_on_cue),
	SCENARIO(watched_flood),
	SCENARIO(many_threads),
	SCENARIO(many_processes),
	SCENARIO(thread_churn),
	SCENARIO(sleeping_readers),
	{ NULL },
};
