#include "live/targets.h"

#include <errno.h>
#include <fts.h>
#include <linux/magic.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "live/cgroups.h"
#include "live/command.h"
#include "live/cpus.h"

struct error *targets_set_user(struct targets *targets, const char *user)
{
	const struct passwd *account = find_user(user);
	char *end;
	unsigned long number = strtoul(user, &end, 10);

	/* A container's users need not have accounts here. */
	if (!account && (end == user || *end || number >= (uid_t)-1))
		return failure(
			"-u: there is no user '%s'; give a name from `getent passwd`, or a uid",
			user);
	targets->has_uid = true;
	targets->uid = account ? account->pw_uid : (uid_t)number;
	return NULL;
}

/* A cgroup's id is the inode number of its directory. Returns 0 for any other path. */
static uint64_t cgroup_at(const char *path)
{
	struct statfs system;
	struct stat status;

	if (statfs(path, &system) || system.f_type != CGROUP2_SUPER_MAGIC || stat(path, &status))
		return 0;
	return S_ISDIR(status.st_mode) ? status.st_ino : 0;
}

static struct error *search_cgroups(char *root, const char *name, uint64_t *id)
{
	FTS *tree = fts_open((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	AUTO_FREE char *first = NULL;
	struct error *error = NULL;

	for (const FTSENT *entry; tree && !error && (entry = fts_read(tree));) {
		if (entry->fts_info != FTS_D || strcmp(entry->fts_name, name) != 0)
			continue;
		if (first)
			error = failure("-G: both %s and %s are called '%s'; give the whole path",
					first, entry->fts_path, name);
		else
			first = format_string("%s", entry->fts_path);
	}
	if (tree)
		fts_close(tree);
	*id = first ? cgroup_at(first) : 0;
	return error;
}

struct error *targets_set_cgroup(struct targets *targets, const char *cgroup)
{
	AUTO_FREE char *root = find_cgroup_mount();

	if (!root)
		return failure("-G needs the cgroup v2 hierarchy; mount it: sudo mount -t cgroup2 "
			       "none DIR");

	/* /proc/PID/cgroup puts this before the path. */
	const char *path = cgroup + (strncmp(cgroup, "0::", 3) ? 0 : 3);
	AUTO_FREE char *below_root = format_string("%s/%s", root, path);

	targets->cgroup_id = *path ? cgroup_at(below_root) ?: cgroup_at(path) : 0;
	if (!targets->cgroup_id)
		TRY(search_cgroups(root, path, &targets->cgroup_id));
	if (!targets->cgroup_id)
		return failure(
			"-G: there is no cgroup '%s' under %s (a process's is in /proc/PID/cgroup)",
			cgroup, root);
	return NULL;
}

/* Asks without /proc, which may belong to another pid namespace. */
static struct error *check_task(pid_t id, bool is_process)
{
	if (kill(id, 0) && errno == ESRCH)
		return failure("%s: there is no %s %d (list them: ps -e%s)",
			       is_process ? "-p" : "-t", is_process ? "process" : "thread", id,
			       is_process ? "" : "L");
	if (id == getpid())
		return failure("%d is calltap itself; name another process", id);
	if (is_process && tgkill(id, id, 0) && errno == ESRCH)
		return failure("-p: %d is a thread, not a process; trace it with -t %d", id, id);
	return NULL;
}

struct error *targets_check(const struct targets *targets)
{
	AUTO_BUFFER struct buffer online = { 0 };

	for (size_t i = 0; i < BUFFER_COUNT(&targets->pids, pid_t); i++)
		TRY(check_task(BUFFER_ELEMENTS(&targets->pids, pid_t)[i], true));
	for (size_t i = 0; i < BUFFER_COUNT(&targets->tids, pid_t); i++)
		TRY(check_task(BUFFER_ELEMENTS(&targets->tids, pid_t)[i], false));
	if (targets->cpus.size)
		TRY(read_online_cpus(&online));
	for (size_t i = 0; i < BUFFER_COUNT(&targets->cpus, uint32_t); i++) {
		uint32_t cpu = BUFFER_ELEMENTS(&targets->cpus, uint32_t)[i];

		if (!ids_contain(&online, cpu))
			return failure("-C: CPU %u is not online (list them: lscpu -e)", cpu);
	}
	return NULL;
}

void targets_deinit(struct targets *targets)
{
	buffer_deinit(&targets->pids);
	buffer_deinit(&targets->tids);
	buffer_deinit(&targets->excluded_pids);
	buffer_deinit(&targets->cpus);
}
