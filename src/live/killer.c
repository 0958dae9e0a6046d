#include "live/killer.h"

#include <bpf/bpf.h>
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/memory.h"
#include "live/skeleton.h"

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
	struct bpf_link *listing = bpf_program__attach_iter(hooks->object->progs.list_traced, NULL);
	AUTO_CLOSE int tracer = listing ? pidfd_open(getpid(), 0) : -1;
	pid_t killer = tracer < 0 ? -1 : fork();

	if (!killer)
		become_killer(tracer, bpf_link__fd(listing));

	struct error *error =
		killer < 0 ? failure("cannot set up --kill-on-exit: %m; leave it out") : NULL;
	bpf_link__destroy(listing);
	return error;
}
