/* A workload: many threads that each write single bytes to /dev/null. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t all_started;
static long writes_per_thread;
static int sink;

static void *write_bytes(void *unused __attribute__((unused)))
{
	pthread_barrier_wait(&all_started);
	for (long done = 0; done < writes_per_thread; done++)
		if (write(sink, "x", 1) != 1)
			err(1, "cannot write to /dev/null");
	return NULL;
}

int main(int argc, char **argv)
{
	int thread_count = argc == 3 ? atoi(argv[1]) : 0;

	if (thread_count < 1)
		errx(2, "usage: threaded_writes THREADS WRITES_PER_THREAD");
	writes_per_thread = atol(argv[2]);
	sink = open("/dev/null", O_WRONLY);
	if (sink < 0)
		err(1, "cannot open /dev/null");

	pthread_t threads[thread_count];

	pthread_barrier_init(&all_started, NULL, thread_count);
	for (int i = 0; i < thread_count; i++) {
		errno = pthread_create(&threads[i], NULL, write_bytes, NULL);
		if (errno != 0)
			err(1, "cannot start a thread");
	}
	for (int i = 0; i < thread_count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
