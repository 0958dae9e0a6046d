/* Calls that never succeed, never return, or return in an unusual way. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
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

/* These calls cannot go through syscall(), so only their marker does. */
static void mark_from_handler(int number, siginfo_t *info, void *context)
{
	(void)number, (void)info, (void)context;
	mark_next_call();
}

static void return_from_handler(void)
{
	struct sigaction action = { .sa_sigaction = mark_from_handler, .sa_flags = SA_SIGINFO };
	sigset_t blocked;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGHUP);
	REQUIRE(!sigprocmask(SIG_SETMASK, &blocked, NULL) && !sigaction(SIGUSR2, &action, NULL));
	REQUIRE(!kill(getpid(), SIGUSR2));
	puts("rt_sigreturn(mask: [HUP]) = 0");
	fflush(stdout);
}

#if defined(__x86_64__) || defined(__i386__)
static void borrow_memory(void)
{
	mark_next_call();

	pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)

	if (!child)
		_exit(0);
	REQUIRE(waitpid(child, NULL, 0) == child);
	printf("vfork() = %d\n", child);
	fflush(stdout);
}
#endif

#ifdef NR_uretprobe
/* A kernel that has the call kills whoever makes it from outside its trampoline. */
static void pose_as_trampoline(void)
{
	pid_t child = fork();

	if (!child) {
		prctl(PR_SET_DUMPABLE, 0);
		TRACED(uretprobe);
		_exit(0);
	}
	REQUIRE(waitpid(child, NULL, 0) == child);
	puts("uretprobe() = <*>");
	fflush(stdout);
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
	return_from_handler();
#if defined(__x86_64__) || defined(__i386__)
	borrow_memory();
#endif
#ifdef NR_uretprobe
	pose_as_trampoline();
#endif
#ifdef NR_pause
	interrupted_pause();
#endif
	return 0;
}
