#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pthread_t start_thread(void *(*run)(void *), void *argument)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 256 << 10);
	REQUIRE(!pthread_create(&thread, &attributes, run, argument));
	return thread;
}

long number_from(const char *text)
{
	REQUIRE(text);
	return strtol(text, NULL, 0);
}

void announce(const char *line)
{
	puts(line);
	fflush(stdout);
}

void wait_for_test(void)
{
	char line[16];

	REQUIRE(read(STDIN_FILENO, line, sizeof(line)) >= 0);
}

void wait_until_asleep(pid_t tid)
{
	char path[64], status[512] = "";

	snprintf(path, sizeof(path), "/proc/%d/stat", tid);
	while (!strstr(status, ") S ")) {
		FILE *file = fopen(path, "r");

		REQUIRE(file && fgets(status, sizeof(status), file));
		fclose(file);
		usleep(1000);
	}
}

void mark(long number)
{
	syscall(NR_lseek, -1L, number, 0L);
}

int main(int argc, char **argv)
{
	for (const struct scenario *each = scenarios; argc > 1 && each->name; each++) {
		if (!strcmp(each->name, argv[1])) {
			each->play(argv + 2);
			return EXIT_SUCCESS;
		}
	}
	fputs("no such scenario\n", stderr);
	return EXIT_FAILURE;
}
