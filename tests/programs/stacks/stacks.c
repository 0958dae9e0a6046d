/* Makes calls from known places. Tests find their lines by the comments at their ends. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline, used))
/* Keeps the call before it from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

static inline __attribute__((always_inline)) void folded(int mark)
{
	lseek(-1, mark, SEEK_SET); /* in folded */
	STAY();
}

FRAME void inner(int mark)
{
	folded(mark); /* in inner */
}

FRAME void outer(int mark)
{
	inner(mark); /* in outer */
	STAY();
}

FRAME void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	else
		outer(0);
	STAY();
}

/* It ends in a jump, so a probe of its return has to replace its return address. */
FRAME void hand_over(int mark)
{
	outer(mark + 1);
}

FRAME void wide(void)
{
	char untouched[40 << 10];

	outer(0);
	__asm__ volatile("" : : "r"(untouched) : "memory");
}

FRAME void handle(int number)
{
	outer(number);
	STAY();
}

FRAME void interrupt(void)
{
	signal(SIGUSR1, handle);
	raise(SIGUSR1);
	STAY();
}

FRAME void crash(volatile int *nowhere)
{
	*nowhere = 1; /* in crash */
}

FRAME void *in_thread(void *argument)
{
	for (int i = 0; i < atoi(argument); i++)
		outer(i);
	return NULL;
}

FRAME void run_threads(char *calls)
{
	pthread_t threads[16];

	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		pthread_create(&threads[i], NULL, in_thread, calls);
	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		pthread_join(threads[i], NULL);
}

FRAME void wait_for_line(void)
{
	char byte;

	if (read(STDIN_FILENO, &byte, 1) < 0)
		exit(1);
}

/* The loader puts each where the one before it was. */
FRAME void run_plugins(char **paths)
{
	for (; *paths; paths++) {
		void *plugin = dlopen(*paths, RTLD_NOW);

		((void (*)(void))dlsym(plugin, "enter"))();
		dlclose(plugin);
	}
}

/* The vDSO cannot read this clock, and asks the kernel. */
FRAME void ask_time(void)
{
	struct timespec time;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
}

int main(int argc, char **argv)
{
	const char *scenario = argc > 1 ? argv[1] : "";

	if (!strcmp(scenario, "recurse"))
		recurse(atoi(argv[2]));
	else if (!strcmp(scenario, "jump"))
		hand_over(argc);
	else if (!strcmp(scenario, "wide"))
		wide();
	else if (!strcmp(scenario, "signal"))
		interrupt();
	else if (!strcmp(scenario, "crash"))
		crash((int *)argv[argc]);
	else if (!strcmp(scenario, "threads"))
		run_threads(argv[2]);
	else if (!strcmp(scenario, "plugins"))
		run_plugins(argv + 2);
	else if (!strcmp(scenario, "time"))
		ask_time();
	else if (!strcmp(scenario, "wait"))
		wait_for_line();
	outer(1); /* in main */
	return 0;
}
