/* Runs a command with the empty hooks or an empty probe in place, and exits with its status. */
#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "empty_hooks.skel.h"

static int attach_probe(struct empty_hooks_bpf *hooks, const char *function, const char *binary)
{
	LIBBPF_OPTS(bpf_uprobe_opts, options, .func_name = function);

	hooks->links.on_probe =
		bpf_program__attach_uprobe_opts(hooks->progs.on_probe, -1, binary, 0, &options);
	return !hooks->links.on_probe;
}

int main(int argc, char **argv, char **environment)
{
	struct empty_hooks_bpf *hooks;
	pid_t child;
	int status;

	const char *function = argc > 3 && !strcmp(argv[1], "--probe") ? argv[2] : NULL;

	if (argc < 2)
		errx(2, "usage: empty_hooks [--probe FUNCTION] COMMAND...");
	argv += function ? 2 : 0;

	hooks = empty_hooks_bpf__open_and_load();
	if (!hooks ||
	    (function ? attach_probe(hooks, function, argv[1]) : empty_hooks_bpf__attach(hooks)))
		err(1, "cannot attach the hooks");

	errno = posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environment);
	if (errno != 0)
		err(127, "cannot run %s", argv[1]);
	if (waitpid(child, &status, 0) < 0)
		err(1, "cannot wait for %s", argv[1]);

	empty_hooks_bpf__destroy(hooks);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
