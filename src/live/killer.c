#include "live/killer.h"

#include <bpf/bpf.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/memory.h"

/* The places to which it moves the only two fds that it keeps. */
enum {
	TRACER_FD,
	LISTING_FD
};

static _Noreturn void become_killer(int tracer, int listing)
{
	pid_t pid;

	/* So that it outlives a kill of calltap's process group, or by calltap's name. */
	setsid();
	prctl(PR_SET_NAME, "calltap-kill");
	dup2(tracer, TRACER_FD);
	dup2(listing, LISTING_FD);
	closefrom(LISTING_FD + 1);
	while (poll(&(struct pollfd){ TRACER_FD, POLLIN, 0 }, 1, -1) < 1)
		continue;
	for (int tasks = bpf_iter_create(LISTING_FD);
	     read(tasks, &pid, sizeof(pid)) == sizeof(pid);)
		kill(pid, SIGKILL);
	_exit(0);
}

struct error *killer_start(const struct hooks *hooks)
{
	AUTO_CLOSE int listing =
		bpf_link_create(hooks_program(hooks, "list_traced"), 0, BPF_TRACE_ITER, NULL);
	AUTO_CLOSE int tracer = listing < 0 ? -1 : pidfd_open(getpid(), 0);
	pid_t killer = tracer < 0 ? -1 : fork();

	if (!killer)
		become_killer(tracer, listing);
	return killer < 0 ? failure("cannot set up --kill-on-exit: %m; leave it out") : NULL;
}
