#include "live/killer.h"

#include <bpf/bpf.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "base/companion.h"
#include "base/memory.h"

static _Noreturn void become_killer(int tracer, int listing)
{
	pid_t pid;

	become_companion("calltap-kill", tracer, listing);
	while (poll(&(struct pollfd){ COMPANION_FIRST_FD, POLLIN, 0 }, 1, -1) < 1)
		continue;
	for (int tasks = bpf_iter_create(COMPANION_SECOND_FD);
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
