/* Runs a command while the empty hooks are attached, and exits with its status. */
#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>

#include "empty_hooks.skel.h"

int main(int argc, char **argv, char **environment)
{
	struct empty_hooks_bpf *hooks;
	pid_t child;
	int status;

	if (argc < 2)
		errx(2, "usage: empty_hooks COMMAND...");

	hooks = empty_hooks_bpf__open_and_load();
	if (!hooks || empty_hooks_bpf__attach(hooks) != 0)
		err(1, "cannot attach the hooks");

	errno = posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environment);
	if (errno != 0)
		err(127, "cannot run %s", argv[1]);
	if (waitpid(child, &status, 0) < 0)
		err(1, "cannot wait for %s", argv[1]);

	empty_hooks_bpf__destroy(hooks);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
