/* Calls that overlap with other tasks' calls, signals and deaths, always in the same order. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

enum {
	SENDER = 20,
	RECEIVER = 21
};

static pthread_t leader;

static void connect_pair(void)
{
	int pair[2];

	REQUIRE(!socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	REQUIRE(dup2(pair[0], SENDER) == SENDER && dup2(pair[1], RECEIVER) == RECEIVER);
}

static void *receive(void *unused)
{
	char word[8];

	recvfrom(RECEIVER, word, sizeof(word), 0, NULL, NULL);
	return unused;
}

/* Returns in a child, once the parent is asleep in recvfrom. The parent then waits for its end. */
static void fork_under_receiver(void)
{
	pid_t parent = getpid();

	connect_pair();
	if (!fork()) {
		wait_until_asleep(parent);
		return;
	}
	receive(NULL);
	wait(NULL);
	exit(3);
}

static void interleaved(char **arguments)
{
	(void)arguments;
	fork_under_receiver();
	mark(1);
	REQUIRE(write(SENDER, "hello", 5) == 5);
	wait_until_asleep(getppid());
}

/* SIGNAL */
static void killed_in_call(char **arguments)
{
	fork_under_receiver();
	kill(getppid(), (int)number_from(arguments[0]));
}

static void *replace_program(void *arguments)
{
	wait_until_asleep(getpid());
	execve(*(char **)arguments, arguments, NULL);
	return NULL;
}

/* PROGRAM: a thread runs it while the leader is asleep. */
static void superseded(char **arguments)
{
	connect_pair();
	start_thread(replace_program, arguments);
	receive(NULL);
}

static void *replace_after_leader(void *arguments)
{
	pthread_join(leader, NULL);
	execve(*(char **)arguments, arguments, NULL);
	return NULL;
}

static void *outlive_leader(void *unused)
{
	(void)unused;
	pthread_join(leader, NULL);
	mark(1);
	exit(5);
}

/* [PROGRAM]: its other thread then runs that, or exits. */
static void leader_ends_first(char **arguments)
{
	leader = pthread_self();
	start_thread(*arguments ? replace_after_leader : outlive_leader, arguments);
	pthread_exit(NULL);
}

static void stopped(char **arguments)
{
	pid_t child = fork();

	(void)arguments;
	if (!child)
		_exit(raise(SIGSTOP));
	waitpid(child, NULL, WUNTRACED);
	kill(child, SIGCONT);
	waitpid(child, NULL, 0);
}

static void transfers(char **arguments)
{
	char first[5], rest[64];
	struct iovec sent[] = { { "a row and a little\n\1\377", 21 }, { "end", 3 } };
	struct iovec received[] = { { first, sizeof(first) }, { rest, sizeof(rest) } };
	struct mmsghdr batch[] = { { { .msg_iov = sent + 1, .msg_iovlen = 1 } } };

	(void)arguments;
	connect_pair();
	REQUIRE(writev(SENDER, sent, 2) == 24 && readv(RECEIVER, received, 2) == 24);
	REQUIRE(sendmmsg(SENDER, batch, 1, 0) == 1 && read(RECEIVER, rest, sizeof(rest)) == 3);
}

const struct scenario scenarios[] = {
	SCENARIO(interleaved),
	SCENARIO(killed_in_call),
	SCENARIO(superseded),
	SCENARIO(leader_ends_first),
	SCENARIO(stopped),
	SCENARIO(transfers),
	{ NULL },
};
