#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "files.h"

static void plain_buffers(int reader, int writer)
{
	char received[64];

	TRACED(write, writer, "tab\t\"quoted\"\0\377", 14);
	EXPECT("fd: %s, buf: \"tab\\t\\\"quoted\\\"\\0\\377\", count: 14", fd_text(writer));
	TRACED(read, reader, received, sizeof(received));
	EXPECT("fd: %s, buf: \"tab\\t\\\"quoted\\\"\\0\\377\", count: 64", fd_text(reader));

	TRACED(write, writer, at_page_end("0123456789abcdef0123456789abcdef!", 33), 33);
	EXPECT("fd: %s, buf: \"0123456789abcdef0123456789abcdef\"..., count: 33", fd_text(writer));
	REQUIRE(read(reader, received, sizeof(received)) == 33);

	void *nowhere = unmapped();
	TRACED(write, writer, nowhere, 1);
	EXPECT("fd: %s, buf: %p, count: 1", fd_text(writer), nowhere);
	TRACED(read, -1, received, 1);
	EXPECT("fd: -1, buf: %p, count: 1", (void *)received);
}

static void vectors(int reader, int writer)
{
	char first[4], second[8];
	struct iovec sent[] = { { "abc", 3 }, { "def", 3 } };
	struct iovec received[] = { { first, sizeof(first) }, { second, sizeof(second) } };

	TRACED(writev, writer, sent, 2);
	EXPECT("fd: %s, vec: [{ iov_base: \"abc\", iov_len: 3 }, "
	       "{ iov_base: \"def\", iov_len: 3 }], vlen: 2",
	       fd_text(writer));
	TRACED(readv, reader, received, 2);
	EXPECT("fd: %s, vec: [{ iov_base: \"abcd\", iov_len: 4 }, "
	       "{ iov_base: \"ef\", iov_len: 8 }], vlen: 2",
	       fd_text(reader));
}

static void bad_vectors(int writer)
{
	void *nowhere = unmapped();
	struct iovec wild = { nowhere, 1 }, good = { "a", 1 };

	TRACED(writev, writer, nowhere, 1);
	EXPECT("fd: %s, vec: %p, vlen: 1", fd_text(writer), nowhere);
	TRACED(writev, writer, &wild, 1);
	EXPECT("fd: %s, vec: [{ iov_base: %p, iov_len: 1 }], vlen: 1", fd_text(writer), nowhere);
	TRACED(writev, writer, at_page_end(&good, sizeof(good)), 2);
	EXPECT("fd: %s, vec: [{ iov_base: \"a\", iov_len: 1 }, ...], vlen: 2", fd_text(writer));
	TRACED(readv, -1, &wild, 1);
	EXPECT("fd: -1, vec: [{ iov_base: %p, iov_len: 1 }], vlen: 1", nowhere);
}

static void positions(int file)
{
	char received[4];

	TRACED(pwrite64, file, "ab", 2, WIDE(0));
	EXPECT("fd: %s, buf: \"ab\", count: 2, pos: 0", fd_text(file));
	TRACED(pread64, file, received, 4, WIDE(8));
	EXPECT("fd: %s, buf: \"89\", count: 4, pos: 8", fd_text(file));
	TRACED(pread64, file, received, 4, -1, -1);
	EXPECT("fd: %s, buf: %p, count: 4, pos: -1", fd_text(file), (void *)received);
	TRACED(lseek, file, -2, SEEK_END);
	EXPECT("fd: %s, offset: -2, whence: END", fd_text(file));
	TRACED(lseek, file, 0, 9);
	EXPECT("fd: %s, offset: 0, whence: 9", fd_text(file));
#ifdef NR__llseek
	long long position;
	TRACED(_llseek, file, 1, 2, &position, SEEK_SET);
	EXPECT("fd: %s, offset_high: 1, offset_low: 2, result: 4294967298, whence: SET",
	       fd_text(file));
#endif
}

static void vectors_at_positions(int file)
{
	const char *pos = sizeof(long) == 4 ? "pos" : "pos_l";
	const char *shown = "vec: [{ iov_base: \"xy\", iov_len: 2 }], vlen: 1";
	char bytes[] = "xy";
	struct iovec vector = { bytes, 2 };

	TRACED(pwritev, file, &vector, 1, 0, 0);
	EXPECT("fd: %s, %s, %s: 0", fd_text(file), shown, pos);
	TRACED(pwritev2, file, &vector, 1, 2, 0, RWF_DSYNC);
	EXPECT("fd: %s, %s, %s: 2, flags: DSYNC", fd_text(file), shown, pos);
	TRACED(pwritev2, file, &vector, 1, -1, -1, RWF_APPEND | 0x40000000);
	EXPECT("fd: %s, %s, %s: -1, flags: APPEND|0x40000000", fd_text(file), shown, pos);
	TRACED(preadv, file, &vector, 1, 2, 0);
	EXPECT("fd: %s, %s, %s: 2", fd_text(file), shown, pos);
	TRACED(preadv2, file, &vector, 1, 0, 0, RWF_HIPRI);
	EXPECT("fd: %s, %s, %s: 0, flags: HIPRI", fd_text(file), shown, pos);
	TRACED(preadv2, file, NULL, 1, 0, 0, 0);
	EXPECT("fd: %s, vlen: 1, %s: 0", fd_text(file), pos);
}

static void copies(int file)
{
	int copy = create_file("copy", "");
	long offset = 0;
	long long from = 1, to = 10;
	void *nowhere = unmapped();

	TRACED(sendfile, copy, file, &offset, 3);
	EXPECT("out_fd: %s, in_fd: %s, offset: 0 => 3, count: 3", fd_text(copy), fd_text(file));
	TRACED(sendfile, copy, file, nowhere, 3);
	EXPECT("out_fd: %s, in_fd: %s, offset: %p, count: 3", fd_text(copy), fd_text(file),
	       nowhere);
	TRACED(copy_file_range, file, &from, copy, &to, 2, 0);
	EXPECT("fd_in: %s, off_in: 1 => 3, fd_out: %s, off_out: 10 => 12, len: 2", fd_text(file),
	       fd_text(copy));
	TRACED(copy_file_range, file, &from, copy, NULL, 2, 0x10);
	EXPECT("fd_in: %s, off_in: 3, fd_out: %s, len: 2, flags: 0x10", fd_text(file),
	       fd_text(copy));
}

static void splices(int file, int reader, int writer)
{
	char received[16];
	struct iovec sent = { "in", 2 }, taken = { received, sizeof(received) };
	long long offset = 4;
	int other[2];

	REQUIRE(!pipe(other));
	TRACED(splice, file, &offset, writer, NULL, 2, SPLICE_F_MOVE | SPLICE_F_MORE);
	EXPECT("fd_in: %s, off_in: 4 => 6, fd_out: %s, len: 2, flags: MOVE|MORE", fd_text(file),
	       fd_text(writer));
	TRACED(splice, -1, NULL, -1, NULL, 1, 0x100);
	EXPECT("fd_in: -1, fd_out: -1, len: 1, flags: 0x100");
	TRACED(tee, reader, other[1], 2, SPLICE_F_NONBLOCK);
	EXPECT("fdin: %s, fdout: %s, len: 2, flags: NONBLOCK", fd_text(reader), fd_text(other[1]));
	TRACED(vmsplice, writer, &sent, 1, 0);
	EXPECT("fd: %s, uiov: [{ iov_base: \"in\", iov_len: 2 }], nr_segs: 1", fd_text(writer));
	TRACED(vmsplice, reader, &taken, 1, 0);
	EXPECT("fd: %s, uiov: [{ iov_base: \"45in\", iov_len: 16 }], nr_segs: 1", fd_text(reader));
}

int main(void)
{
	int ends[2], file = create_file("file", "0123456789");

	REQUIRE(!pipe(ends));
	plain_buffers(ends[0], ends[1]);
	vectors(ends[0], ends[1]);
	bad_vectors(ends[1]);
	positions(file);
	vectors_at_positions(file);
	copies(file);
	splices(file, ends[0], ends[1]);
	return 0;
}
