/* Calls that never succeed, or never return. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

static void exit_from_child(const char *name, long number)
{
	pid_t child = fork();

	if (!child)
		traced(name, number, 3, 0, 0, 0, 0, 0);
	REQUIRE(waitpid(child, NULL, 0) == child);
	printf("%s(error_code: 3) = ?\n", name);
	fflush(stdout);
}

#ifdef NR_pause
static void ignore(int number)
{
	(void)number;
}

static void wait_until_paused(pid_t pid)
{
	char status[512] = "";

	while (!strstr(status, ") S ")) {
		FILE *file = fopen(text("/proc/%d/stat", pid), "r");

		REQUIRE(file && fgets(status, sizeof(status), file));
		fclose(file);
		usleep(1000);
	}
}

static void interrupted_pause(void)
{
	signal(SIGUSR1, ignore);

	pid_t parent = getpid(), child = fork();

	REQUIRE(child >= 0);
	if (!child) {
		wait_until_paused(parent);
		_exit(kill(parent, SIGUSR1));
	}
	TRACED(pause);
	REQUIRE(waitpid(child, NULL, 0) == child);
	puts("pause() = ? ERESTARTNOHAND (<*>)");
}
#endif

int main(void)
{
	TRACED(restart_syscall);
	EXPECT("%s", "");
#ifdef NR_uprobe
	TRACED(uprobe);
	EXPECT("%s", "");
#endif
	exit_from_child("exit", NR_exit);
	exit_from_child("exit_group", NR_exit_group);
#ifdef NR_pause
	interrupted_pause();
#endif
	return 0;
}
