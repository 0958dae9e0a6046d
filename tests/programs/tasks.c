/* Scenarios about processes, threads and signals. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

/* Moves to the first or the last CPU that is allowed. */
static void pin(bool is_last)
{
	cpu_set_t allowed, chosen;

	REQUIRE(!sched_getaffinity(0, sizeof(allowed), &allowed));
	for (int i = 0; i < CPU_SETSIZE; i++) {
		int cpu = is_last ? CPU_SETSIZE - 1 - i : i;

		if (CPU_ISSET(cpu, &allowed)) {
			CPU_ZERO(&chosen);
			CPU_SET(cpu, &chosen);
			REQUIRE(!sched_setaffinity(0, sizeof(chosen), &chosen));
			return;
		}
	}
}

/* ROUNDS: two processes on two CPUs pass "turn-0", "turn-1" and so on back and forth. */
static void take_turns(char **arguments)
{
	int pipes[2][2];
	char word[16];

	REQUIRE(!pipe(pipes[0]) && !pipe(pipes[1]));

	bool is_child = !fork();
	pin(is_child);
	for (long turn = 0; turn < 2 * number_from(arguments[0]); turn++) {
		if (turn % 2 == is_child)
			REQUIRE(dprintf(pipes[turn % 2][1], "turn-%ld", turn) > 0);
		else
			REQUIRE(read(pipes[turn % 2][0], word, sizeof(word)) > 0);
	}
	wait(NULL);
}

static void *replace_program(void *arguments)
{
	mark(1);
	execv(((char **)arguments)[0], arguments);
	return NULL;
}

static void exec_from_thread(char **arguments)
{
	pthread_join(start_thread(replace_program, arguments), NULL);
	REQUIRE(!"execv");
}

static int restart_pipe[2];

static void feed_reader(int signal)
{
	(void)signal;
	if (write(restart_pipe[1], "again", 5) < 0)
		_exit(EXIT_FAILURE);
}

static void *interrupt_sleeper(void *sleeper)
{
	wait_until_asleep(*(pid_t *)sleeper);
	tgkill(getpid(), *(pid_t *)sleeper, SIGUSR1);
	return NULL;
}

static void restarted_read(char **arguments)
{
	pid_t self = gettid();
	sigset_t blocked;
	char word[8];

	(void)arguments;
	REQUIRE(!pipe(restart_pipe));
	/* SA_SIGINFO makes it rt_sigreturn on every ABI. */
	sigaction(SIGUSR1,
		  &(struct sigaction){ .sa_handler = feed_reader,
				       .sa_flags = SA_RESTART | SA_SIGINFO },
		  NULL);
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGWINCH);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	start_thread(interrupt_sleeper, &self);
	mark(1);
	REQUIRE(read(restart_pipe[0], word, sizeof(word)) == 5);
	mark(2);
}

static void *sleep_in_epoll(void *tid)
{
	struct epoll_event event = { EPOLLIN };
	int epoll = epoll_create1(0);

	epoll_ctl(epoll, EPOLL_CTL_ADD, STDIN_FILENO, &event);
	__atomic_store_n((pid_t *)tid, gettid(), __ATOMIC_RELEASE);
	/* Unlike poll, this is not restarted after a stop or a ptrace attach. */
	REQUIRE(epoll_wait(epoll, &event, 1, 3600 * 1000) == 1);
	mark(2);
	return NULL;
}

/* Prints its second thread's id. Then both threads sleep until standard input is readable. */
static void sleepers(char **arguments)
{
	pid_t tid = 0;
	pthread_t thread = start_thread(sleep_in_epoll, &tid);

	(void)arguments;
	while (!__atomic_load_n(&tid, __ATOMIC_ACQUIRE))
		sched_yield();
	wait_until_asleep(tid);
	announce(text("%d", tid));
	REQUIRE(poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, -1) == 1);
	mark(1);
	pthread_join(thread, NULL);
}

static void *sleep_forever(void *unused)
{
	pause();
	return unused;
}

/* SIGNAL: a process with three threads gets it from its parent, or by a fault if it is SIGSEGV. */
static void killed_child(char **arguments)
{
	int signal = (int)number_from(arguments[0]), ready[2];
	char byte;

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	REQUIRE(!pipe(ready));

	pid_t child = fork();
	if (!child) {
		start_thread(sleep_forever, NULL);
		start_thread(sleep_forever, NULL);
		if (signal == SIGSEGV)
			*(volatile char *)number_from("0x1000") = 0;
		close(ready[1]);
		pause();
	}
	close(ready[1]);
	REQUIRE(!read(ready[0], &byte, 1));
	if (signal != SIGSEGV)
		kill(child, signal);
	waitpid(child, NULL, 0);
	printf("%d %d\n", getpid(), child);
}

static void ignore(int signal)
{
	(void)signal;
}

static void *make_denied_call(void *tid)
{
	*(pid_t *)tid = gettid();
	syscall(NR_chdir, "/denied");
	return NULL;
}

/*
 * ACTION [hurry]: a thread makes a call on which the process's own filter takes that action. A
 * join returns before the thread is quite gone, and only in a hurry does the process end then.
 */
static void denied_call(char **arguments)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NR_chdir, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, (unsigned)number_from(arguments[0])),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	signal(SIGSYS, ignore);
	REQUIRE(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	REQUIRE(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, filter }));

	pid_t tid = 0;
	pthread_join(start_thread(make_denied_call, &tid), NULL);
	while (!arguments[1] && !tgkill(getpid(), tid, 0))
		usleep(1000);
}

static volatile sig_atomic_t interrupts;

static void count_interrupt(int signal)
{
	(void)signal;
	interrupts++;
}

/* Exits with 40 plus the number of SIGINTs that come close together. */
static void count_interrupts(char **arguments)
{
	(void)arguments;
	signal(SIGINT, count_interrupt);
	announce("ready");
	while (!interrupts)
		usleep(10 * 1000);
	while (usleep(500 * 1000) && errno == EINTR)
		continue;
	mark(1);
	exit(40 + interrupts);
}

static void *mark_two(void *unused)
{
	mark(2);
	return unused;
}

/* Marks 1 in itself, 2 in a thread, 3 in a child and, after its own end, 4 in a grandchild. */
static void family(char **arguments)
{
	int lifeline[2];
	char byte;

	if (arguments[0]) {
		announce("ready");
		wait_for_test();
	}
	REQUIRE(!pipe(lifeline));
	mark(1);
	pthread_join(start_thread(mark_two, NULL), NULL);
	if (fork()) {
		wait(NULL);
		return;
	}
	mark(3);
	if (!fork()) {
		close(lifeline[1]);
		REQUIRE(!read(lifeline[0], &byte, 1));
		usleep(200 * 1000);
		mark(4);
	}
}

/* Marks each number that it reads, and says when it has. */
static void mark_on_request(char **arguments)
{
	char line[32];

	(void)arguments;
	announce("ready");
	while (fgets(line, sizeof(line), stdin)) {
		mark(number_from(line));
		announce("marked");
	}
}

const struct scenario scenarios[] = {
	SCENARIO(take_turns),	    SCENARIO(exec_from_thread),
	SCENARIO(restarted_read),   SCENARIO(sleepers),
	SCENARIO(killed_child),	    SCENARIO(denied_call),
	SCENARIO(count_interrupts), SCENARIO(family),
	SCENARIO(mark_on_request),  { NULL },
};
