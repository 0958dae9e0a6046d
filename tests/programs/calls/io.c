#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "expect.h"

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
	EXPECT("fd: %s, vec: [{ iov_base: \"abc\", iov_len: 3 }, { iov_base: \"def\", iov_len: 3 "
	       "}], "
	       "vlen: 2",
	       fd_text(writer));
	TRACED(readv, reader, received, 2);
	EXPECT("fd: %s, vec: [{ iov_base: \"abcd\", iov_len: 4 }, { iov_base: \"ef\", iov_len: 8 "
	       "}], "
	       "vlen: 2",
	       fd_text(reader));
}

int main(void)
{
	int ends[2];

	REQUIRE(!pipe(ends));
	plain_buffers(ends[0], ends[1]);
	vectors(ends[0], ends[1]);
	return 0;
}
