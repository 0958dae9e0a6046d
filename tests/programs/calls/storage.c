#include <stdint.h>
#include <sys/mman.h>

#include "files.h"

static void lengths(int file)
{
	TRACED(truncate, "file", 0);
	EXPECT("path: \"file\", length: 0");
	TRACED(ftruncate, file, -1);
	EXPECT("fd: %s, length: -1", fd_text(file));
	TRACED(fallocate, file, 0, WIDE(0), WIDE(4096));
	EXPECT("fd: %s, offset: 0, len: 4096", fd_text(file));
	TRACED(fallocate, file, FALLOC_FL_KEEP_SIZE | FALLOC_FL_PUNCH_HOLE | 0x1000, WIDE(1),
	       WIDE(2));
	EXPECT("fd: %s, mode: KEEP_SIZE|PUNCH_HOLE|0x1000, offset: 1, len: 2", fd_text(file));
#ifdef NR_ftruncate64
	TRACED(ftruncate64, -1, 2, 1);
	EXPECT("fd: -1, length: 4294967298");
#endif
}

static void flushing(int file)
{
	TRACED(fsync, file);
	EXPECT("fd: %s", fd_text(file));
	TRACED(fdatasync, -1);
	EXPECT("fd: -1");
	TRACED(syncfs, file);
	EXPECT("fd: %s", fd_text(file));
	TRACED(sync_file_range, file, WIDE(0), WIDE(10), SYNC_FILE_RANGE_WRITE | 8);
	EXPECT("fd: %s, offset: 0, nbytes: 10, flags: WRITE|0x8", fd_text(file));
	if (in_guest()) {
		TRACED(sync);
		EXPECT("%s", "");
	}
}

static void caching(int file)
{
	uint64_t range[] = { 0, 4096 }, counts[5];
	void *cut = at_page_end(range, 8);

	TRACED(fadvise64, file, WIDE(0), 10, POSIX_FADV_NOREUSE);
	EXPECT("fd: %s, offset: 0, len: 10, advice: NOREUSE", fd_text(file));
	TRACED(fadvise64, file, WIDE(1), 0, 99);
	EXPECT("fd: %s, offset: 1, advice: 99", fd_text(file));
	TRACED(readahead, file, WIDE(5), 6);
	EXPECT("fd: %s, offset: 5, count: 6", fd_text(file));

	long result = TRACED(cachestat, file, range, counts, 0);
	EXPECT("fd: %s, cstat_range: { off: 0, len: 4096 }, cstat: %s", fd_text(file),
	       output(result, counts,
		      text("{ nr_cache: 1%s }", unless_zero("nr_dirty", counts[1]))));
	TRACED(cachestat, file, cut, NULL, 2);
	EXPECT("fd: %s, cstat_range: %p, flags: 0x2", fd_text(file), cut);
}

int main(void)
{
	/* Flushing this one costs the machine nothing. */
	int in_memory = memfd_create("storage", 0);

	REQUIRE(write(in_memory, "x", 1) == 1);
	lengths(create_file("file", "contents"));
	flushing(in_memory);
	caching(in_memory);
	return 0;
}
