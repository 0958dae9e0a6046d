#include "output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

static void give_to_invoking_user(int fd, const char *path)
{
	const char *uid = getenv("SUDO_UID"), *gid = getenv("SUDO_GID");

	if (geteuid() || !uid || !gid)
		return;
	/* Some file systems have no owners to give. */
	if (fchown(fd, (uid_t)strtoul(uid, NULL, 10), (gid_t)strtoul(gid, NULL, 10)))
		say("cannot give '%s' to user %s: %m", path, uid);
}

static bool belongs_to_invoking_user(const char *path)
{
	const char *uid = getenv("SUDO_UID");
	struct stat status;

	return uid && !lstat(path, &status) && status.st_uid == strtoul(uid, NULL, 10);
}

static struct error *open_file(struct destination *destination, const char *path, bool appends)
{
	const int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY | O_CREAT | (appends ? O_APPEND : 0);
	struct stat status;

	destination->name = path;
	destination->fd = open(path, flags | O_EXCL, 0600);
	if (destination->fd >= 0) {
		give_to_invoking_user(destination->fd, path);
		return NULL;
	}
	/* In /tmp, O_CREAT is refused for another user's file, even to root and for its last trace.
	 */
	if (errno == EEXIST)
		destination->fd =
			open(path, belongs_to_invoking_user(path) ? flags & ~O_CREAT : flags, 0600);
	if (destination->fd < 0 || fstat(destination->fd, &status))
		return failure("cannot open '%s' for the trace: %m; name another file with -o",
			       path);
	destination->was_regular_file = S_ISREG(status.st_mode);
	destination->appends = appends;
	return NULL;
}

struct error *destination_open(struct destination *destination, const char *path, bool appends)
{
	struct stat status;

	*destination = (struct destination){ .fd = -1 };
	if (path && strcmp(path, "-") != 0)
		return open_file(destination, path, appends);

	destination->name = path ? "standard output" : "standard error";
	destination->fd = fcntl(path ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
	if (destination->fd < 0 || fstat(destination->fd, &status))
		return failure("cannot write the trace to %s: %m; name a file with -o",
			       destination->name);
	destination->is_shared_pipe = S_ISFIFO(status.st_mode);
	return NULL;
}

struct error *destination_open_command(struct destination *destination, const char *command)
{
	/* NOLINTNEXTLINE(cert-env33-c): a shell command is what the user gave. */
	*destination =
		(struct destination){ .fd = -1, .name = command, .reader = popen(command, "we") };
	if (!destination->reader)
		return failure("cannot run '%s' to read the trace: %m; name a file with -o",
			       command);
	destination->fd = fileno(destination->reader);
	return NULL;
}

static struct error *set_old_aside(struct destination *destination)
{
	/* The name may be a link, such as /dev/stdout. */
	AUTO_FREE char *path = realpath(destination->name, NULL);
	AUTO_FREE char *old_path = format_string("%s.old", path ?: destination->name);

	if (!path || rename(path, old_path))
		return failure(
			"cannot keep the earlier '%s' as '%s': %m; name another file with -o",
			destination->name, old_path);
	close(destination->fd);
	return open_file(destination, destination->name, false);
}

struct error *destination_begin(struct destination *destination)
{
	if (destination->keeps_old && destination->was_regular_file &&
	    lseek(destination->fd, 0, SEEK_END))
		return set_old_aside(destination);
	if (!destination->was_regular_file)
		return NULL;
	if (!destination->appends && ftruncate(destination->fd, 0))
		return failure("cannot empty '%s' for the trace: %m; name another file with -o",
			       destination->name);
	/* A trace holds secrets, whatever the file held before. */
	if (fchmod(destination->fd, 0600))
		say("cannot make '%s' private: %m", destination->name);
	return NULL;
}

/* A write of whole lines, up to PIPE_BUF, cannot have another writer's bytes land inside it. */
static size_t atomic_size(const char *bytes, size_t size)
{
	const char *newline = size > PIPE_BUF ? memrchr(bytes, '\n', PIPE_BUF) : NULL;

	if (size > PIPE_BUF && !newline)
		newline = memchr(bytes, '\n', size);
	return newline ? (size_t)(newline + 1 - bytes) : size;
}

struct error *destination_flush(struct destination *destination)
{
	const char *bytes = destination->pending.bytes;
	size_t left = destination->pending.size;
	struct error *error = destination->error;

	destination->pending.size = 0;
	destination->error = NULL;
	TRY(error);
	while (left) {
		ssize_t written =
			write(destination->fd, bytes,
			      destination->is_shared_pipe ? atomic_size(bytes, left) : left);

		if (written >= 0) {
			bytes += written;
			left -= (size_t)written;
		} else if (errno == EAGAIN) {
			/* The command shares the open file, and has made it non-blocking. */
			poll(&(struct pollfd){ destination->fd, POLLOUT, 0 }, 1, -1);
		} else if (errno != EINTR) {
			return failure("cannot write the trace to %s: %m; tracing has stopped",
				       destination->name);
		}
	}
	return NULL;
}

void destination_close(struct destination *destination)
{
	if (destination->reader)
		pclose(destination->reader);
	else if (destination->fd >= 0)
		close(destination->fd);
	buffer_deinit(&destination->pending);
	error_destroy(destination->error);
}
