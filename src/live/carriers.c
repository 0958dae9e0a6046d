#include "live/carriers.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/major.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "live/socket_peer.h"

enum {
	PTMX_MINOR = 2
};

/* What a process writes to and another reads from. */
struct channel {
	enum {
		CHANNEL_NONE,
		CHANNEL_FILE,
		CHANNEL_SOCKET,
		CHANNEL_TERMINAL
	} kind;
	dev_t device;
	/* An inode's number, or a pseudo-terminal's. */
	uint64_t number;
};

struct open_file {
	uint32_t pid;
	int fd;
	/* Where it takes data from, and where that written to it goes. */
	struct channel source, target;
	bool is_terminal_master;
};

struct search {
	struct buffer files;
	struct carriers *carriers;
};

static uint64_t terminal_of_master(uint32_t pid, int fd)
{
	AUTO_FREE char *info = read_file("/proc/%u/fdinfo/%d", pid, fd);
	const char *index = info ? strstr(info, "tty-index:") : NULL;

	return index ? strtoull(strchr(index, ':') + 1, NULL, 10) : UINT64_MAX;
}

/* `link` is the fd's entry in /proc, whose mode tells how the file was opened. */
static void classify(struct open_file *file, const struct statx *status, mode_t link)
{
	dev_t device = makedev(status->stx_dev_major, status->stx_dev_minor);
	struct channel channel = { CHANNEL_FILE, device, status->stx_ino };

	if (S_ISFIFO(status->stx_mode) || S_ISREG(status->stx_mode)) {
		/* Whoever has a file open both ways, like a test's runner, is not waiting on it. */
		bool is_follower = S_ISFIFO(status->stx_mode) || !(link & S_IWUSR);

		file->source = link & S_IRUSR && is_follower ? channel : file->source;
		file->target = link & S_IWUSR ? channel : file->target;
	} else if (S_ISSOCK(status->stx_mode)) {
		file->source = file->target =
			(struct channel){ CHANNEL_SOCKET, 0, status->stx_ino };
	} else if (S_ISCHR(status->stx_mode) && status->stx_rdev_major == UNIX98_PTY_SLAVE_MAJOR) {
		file->target = (struct channel){ CHANNEL_TERMINAL, 0, status->stx_rdev_minor };
	} else if (S_ISCHR(status->stx_mode) && status->stx_rdev_major == TTYAUX_MAJOR &&
		   status->stx_rdev_minor == PTMX_MINOR) {
		file->source = (struct channel){ CHANNEL_TERMINAL, 0,
						 terminal_of_master(file->pid, file->fd) };
		file->is_terminal_master = true;
	}
}

static void list_files(uint32_t pid, struct buffer *files)
{
	AUTO_FREE char *path = format_string("/proc/%u/fd", pid);
	DIR *directory = opendir(path);

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		struct open_file file = { pid, (int)strtol(entry->d_name, NULL, 10) };
		struct statx status;
		struct stat link;

		/* Without asking a file's server, which may be gone. */
		if (entry->d_type != DT_LNK ||
		    statx(dirfd(directory), entry->d_name, AT_STATX_DONT_SYNC,
			  STATX_TYPE | STATX_INO, &status) ||
		    fstatat(dirfd(directory), entry->d_name, &link, AT_SYMLINK_NOFOLLOW))
			continue;
		classify(&file, &status, link.st_mode);
		BUFFER_PUSH(files, file);
	}
	if (directory)
		closedir(directory);
}

static void list_all_files(struct buffer *files)
{
	DIR *directory = opendir("/proc");

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		uint32_t pid = (uint32_t)strtoul(entry->d_name, NULL, 10);

		if (pid)
			list_files(pid, files);
	}
	if (directory)
		closedir(directory);
}

#define for_each_file(file, search)                                                              \
	for (const struct open_file *file = BUFFER_ELEMENTS(&(search)->files, struct open_file); \
	     (const char *)(file) < (search)->files.bytes + (search)->files.size; (file)++)

static void follow(struct search *search, struct channel channel);

/* A filter passes the trace on to its output. A terminal may also draw it, or be tmux. */
static void add_carrier(struct search *search, const struct open_file *reader)
{
	if (reader->pid == (uint32_t)getpid() || ids_contain(&search->carriers->all, reader->pid))
		return;
	BUFFER_PUSH(&search->carriers->all, reader->pid);
	if (reader->fd == STDIN_FILENO && reader->source.kind == CHANNEL_FILE)
		BUFFER_PUSH(&search->carriers->filters, reader->pid);
	for_each_file (file, search) {
		struct channel onward = file->target;

		if (file->pid != reader->pid)
			continue;
		if (file->fd == STDOUT_FILENO ||
		    (reader->is_terminal_master &&
		     (onward.kind == CHANNEL_TERMINAL ||
		      (onward.kind == CHANNEL_SOCKET && socket_shows_output(onward.number)))))
			follow(search, onward);
	}
}

static void follow(struct search *search, struct channel channel)
{
	if (channel.kind == CHANNEL_SOCKET)
		channel.number = socket_peer(channel.number);
	for_each_file (file, search) {
		if (channel.kind && file->source.kind == channel.kind &&
		    file->source.device == channel.device && file->source.number == channel.number)
			add_carrier(search, file);
	}
}

static void announce(const struct buffer *carriers)
{
	AUTO_BUFFER struct buffer names = { 0 };

	for (size_t i = 0; i < BUFFER_COUNT(carriers, uint32_t); i++) {
		uint32_t pid = BUFFER_ELEMENTS(carriers, uint32_t)[i];
		AUTO_FREE char *comm = read_file("/proc/%u/comm", pid);
		AUTO_FREE char *name =
			format_string("%s%.*s/%u", i ? ", " : "", comm ? (int)strlen(comm) - 1 : 0,
				      comm ?: "", pid);

		buffer_append_string(&names, name);
	}
	if (names.size)
		say("leaving out itself and what carries its output: %.*s", (int)names.size,
		    names.bytes);
}

void carriers_init(struct carriers *carriers, int output_fd)
{
	struct search search = { .carriers = carriers };
	char own[16] = "";

	*carriers = (struct carriers){ 0 };
	if (readlink("/proc/self", own, sizeof(own) - 1) < 0 || strtol(own, NULL, 10) != getpid()) {
		say("/proc is not that of calltap's pid namespace, so what carries the trace is "
		    "not left "
		    "out; mount it, or use -o FILE");
		return;
	}
	list_all_files(&search.files);
	for_each_file (file, &search)
		if (file->pid == (uint32_t)getpid() && file->fd == output_fd)
			follow(&search, file->target);
	announce(&carriers->all);
	buffer_deinit(&search.files);
}

void carriers_deinit(struct carriers *carriers)
{
	buffer_deinit(&carriers->all);
	buffer_deinit(&carriers->filters);
}
