#include "stack/find_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

/* btrfs and overlayfs show other device numbers than they have, and overlayfs tags its inodes. */
bool is_file_version(int fd, const struct file_version *version)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) &&
	       (uint32_t)status.st_ino == (uint32_t)version->inode &&
	       (uint64_t)status.st_size == version->size &&
	       (uint64_t)status.st_mtim.tv_sec == version->modified_seconds &&
	       status.st_mtim.tv_nsec == version->modified_nanoseconds;
}

struct search {
	const struct file_version *version;
	char *path;
	int fd;
};

/* The path is the traced program's choice, so it is only opened once it is known to be the file. */
static bool try_path(struct search *search, char *path)
{
	AUTO_CLOSE int handle = open(path, O_PATH | O_CLOEXEC);

	free(search->path);
	search->path = path;
	if (!is_file_version(handle, search->version))
		return false;

	AUTO_FREE char *link = format_string("/proc/self/fd/%d", handle);
	search->fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	return search->fd >= 0;
}

/* mountinfo writes white space and backslashes as three octal digits. */
static char *unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from; to++) {
		if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (char)((from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7));
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return text;
}

/* A line starts with two ids, the device, the mount's root within it, and the mount point. */
static bool try_mount(struct search *search, char *line, const char *device, const char *path)
{
	char *fields[5];

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		fields[i] = strsep(&line, " ");
	if (!line || strcmp(fields[2], device) != 0)
		return false;

	const char *root = unescape(fields[3]);
	size_t length = strcmp(root, "/") ? strlen(root) : 0;

	return !strncmp(path, root, length) &&
	       try_path(search, format_string("%s%s", unescape(fields[4]), path + length));
}

/* A container's files are mostly on a filesystem that calltap has too, and outlast it there. */
static bool try_own_mounts(struct search *search, const char *path)
{
	enum {
		MINOR_BITS = 20
	};
	uint32_t number = search->version->device;
	AUTO_FREE char *device =
		format_string("%u:%u", number >> MINOR_BITS, number % (1 << MINOR_BITS));
	AUTO_FREE char *mounts = read_file("/proc/self/mountinfo");

	for (char *rest = mounts; rest;)
		if (try_mount(search, strsep(&rest, "\n"), device, path))
			return true;
	return false;
}

int find_file(const struct file_clues *clues, const struct sighting *sighting, char **path)
{
	struct search search = { &clues->version, .fd = -1 };

	if (!try_path(&search, format_string("%s", clues->path)) &&
	    !try_path(&search, format_string("/proc/%u/root%s", sighting->pid, clues->path)) &&
	    !try_own_mounts(&search, clues->path_in_filesystem))
		try_path(&search, format_string("/proc/%u/map_files/%" PRIx64 "-%" PRIx64,
						sighting->pid, sighting->start, sighting->end));
	*path = search.path;
	return search.fd;
}
