#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include "files.h"

/* The file system of pipes has no counts that could change under the test. */
static const char *pipefs_text(const struct statfs *status)
{
	const int *id = status->f_fsid.__val;

	return text("{ f_type: PIPEFS, f_bsize: %d, f_blocks: 0, f_bfree: 0, f_bavail: 0, f_files: "
		    "0, f_ffree: 0%s, f_namelen: 255, f_frsize: %d, f_flags: VALID }",
		    getpagesize(), id[0] ? text(", f_fsid: { val: [%#x, %#x] }", id[0], id[1]) : "",
		    getpagesize());
}

int main(void)
{
	struct statfs status;
	long buffer[32];
	void *cut = at_page_end("too short", 8);
	int ends[2];

	REQUIRE(!pipe(ends) && !fstatfs(ends[0], &status));
	TRACED(fstatfs, ends[0], buffer);
	EXPECT("fd: %s, buf: %s", fd_text(ends[0]), pipefs_text(&status));
	TRACED(statfs, text("/proc/self/fd/%d", ends[0]), buffer);
	EXPECT("pathname: \"/proc/self/fd/%d\", buf: %s", ends[0], pipefs_text(&status));
	TRACED(statfs, ".", cut);
	EXPECT("pathname: \".\", buf: %p", cut);
#ifdef NR_fstatfs64
	TRACED(fstatfs64, ends[0], sizeof(struct statfs64), buffer);
	EXPECT("fd: %s, sz: %zu, buf: %s", fd_text(ends[0]), sizeof(struct statfs64),
	       pipefs_text(&status));
	TRACED(statfs64, ".", 1, buffer);
	EXPECT("pathname: \".\", sz: 1, buf: %p", (void *)buffer);
#endif
#ifdef NR_ustat
	struct stat64 pipe_status;
	REQUIRE(!fstat64(ends[0], &pipe_status));
	TRACED(ustat, pipe_status.st_dev, buffer);
	EXPECT("dev: 0:%u, ubuf: { f_tfree: 0, f_tinode: 0 }", minor(pipe_status.st_dev));
	TRACED(ustat, makedev(4000, 1), buffer);
	EXPECT("dev: 4000:1, ubuf: %p", (void *)buffer);
#endif
	return 0;
}
