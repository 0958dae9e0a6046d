#include <sys/stat.h>

#include "files.h"

#ifdef NR_fstatat64
#define TRACED_FSTATAT(...) TRACED(fstatat64, __VA_ARGS__)
#else
#define TRACED_FSTATAT(...) TRACED(newfstatat, __VA_ARGS__)
#endif

static const struct timespec times[] = { { 1, 2 }, { 3, 4 } };

static struct statx status_of(int file)
{
	struct statx status;

	REQUIRE(!statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status));
	return status;
}

/* Each ABI has its own order of fields. */
static const char *stat_text(int file, bool is_stat64)
{
	struct statx status = status_of(file);
	const char *inode = text(", st_ino: %llu", status.stx_ino);
	const char *blocks = text(", st_blksize: %u%s", status.stx_blksize,
				  unless_zero("st_blocks", status.stx_blocks));
	const char *dates = text(
		", st_atime: 1, st_atime_nsec: 2, st_mtime: 3, st_mtime_nsec: 4, st_ctime: %lld%s",
		status.stx_ctime.tv_sec, unless_zero("st_ctime_nsec", status.stx_ctime.tv_nsec));
#if defined(__x86_64__) || defined(__s390x__)
	const char *mode = "st_nlink: 1, st_mode: IFREG|ISVTX|0640";
#else
	const char *mode = "st_mode: IFREG|ISVTX|0640, st_nlink: 1";
#endif
#ifdef __s390x__
	const char *rest = text("%s%s", dates, blocks);
#else
	const char *rest = text("%s%s", blocks, dates);
#endif

	return text("{ st_dev: %u:%u%s, %s, st_uid: %u, st_gid: %u, st_size: 5%s%s }",
		    status.stx_dev_major, status.stx_dev_minor, is_stat64 ? "" : inode, mode,
		    status.stx_uid, status.stx_gid, rest, is_stat64 ? inode : "");
}

static void plain_status(int file)
{
	long buffer[32];
	void *cut = at_page_end("too short", 8);

	long result = TRACED(fstat, file, buffer);
	EXPECT("fd: %s, statbuf: %s", fd_text(file),
	       output(result, buffer, stat_text(file, false)));
	TRACED(fstat, file, cut);
	EXPECT("fd: %s, statbuf: %p", fd_text(file), cut);
	TRACED_FSTATAT(AT_FDCWD, "file", buffer, AT_SYMLINK_NOFOLLOW);
	EXPECT("dfd: CWD, filename: \"file\", statbuf: %s, flag: SYMLINK_NOFOLLOW",
	       stat_text(file, sizeof(long) == 4));
	TRACED_FSTATAT(-1, "file", NULL, AT_NO_AUTOMOUNT | 1);
	EXPECT("dfd: -1, filename: \"file\", flag: NO_AUTOMOUNT|0x1");
#ifdef NR_stat
	result = TRACED(stat, "file", buffer);
	EXPECT("filename: \"file\", statbuf: %s", output(result, buffer, stat_text(file, false)));
	TRACED(lstat, "absent", buffer);
	EXPECT("filename: \"absent\", statbuf: %p", (void *)buffer);
#endif
}

static void device_status(void)
{
	long buffer[32];

	TRACED_FSTATAT(AT_FDCWD, "/dev/null", buffer, 0);
	EXPECT("dfd: CWD, filename: \"/dev/null\", statbuf: { <*>st_mode: IFCHR|0666, <*>st_rdev: "
	       "1:3, st_size: 0, <*> }");
}

static void extended_status(int file)
{
	struct statx status;

	TRACED(statx, file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status);
	EXPECT("dfd: %s, filename: \"\", flags: STATX_SYNC_AS_STAT|EMPTY_PATH, mask: BASIC_STATS, "
	       "buffer: { stx_mask: <*>, stx_blksize: %u, stx_nlink: 1, stx_uid: %u, stx_gid: %u, "
	       "stx_mode: IFREG|ISVTX|0640, stx_ino: %llu, stx_size: 5, <*>"
	       "stx_atime: { tv_sec: 1, tv_nsec: 2 }, <*>stx_ctime: { tv_sec: %lld, tv_nsec: %u }, "
	       "stx_mtime: { tv_sec: 3, tv_nsec: 4 }, stx_dev_major: %u, stx_dev_minor: %u, "
	       "stx_mnt_id: %#llx<*> }",
	       fd_text(file), status.stx_blksize, status.stx_uid, status.stx_gid, status.stx_ino,
	       status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec, status.stx_dev_major,
	       status.stx_dev_minor, status.stx_mnt_id);
	TRACED(statx, AT_FDCWD, "file", AT_STATX_DONT_SYNC | 1, STATX_ALL | 1U << 31, &status);
	EXPECT("dfd: CWD, filename: \"file\", flags: STATX_DONT_SYNC|0x1, mask: ALL|0x80000000, "
	       "buffer: %p",
	       (void *)&status);
}

int main(void)
{
	int file = create_file("file", "12345");

	REQUIRE(!fchmod(file, 01640) && !futimens(file, times));
	plain_status(file);
	device_status();
	extended_status(file);
	return 0;
}
