/* 64-bit parameters whose halves differ, since i386 passes each in two registers. */
#include "expect.h"

#ifdef __i386__
#define HALVES(high, low) low, high
#else
#define HALVES(high, low) (long)(high) << 32 | (low)
#endif

int main(void)
{
	TRACED(pread64, -1, NULL, 4, HALVES(1, 2));
	EXPECT("fd: -1, count: 4, pos: 4294967298");
	/* The low half's top bit is no sign. */
	TRACED(pwrite64, -1, "a", 1, HALVES(0, 0x80000000));
	EXPECT("fd: -1, buf: \"a\", count: 1, pos: 2147483648");
	TRACED(fallocate, -1, 0, HALVES(1, 2), HALVES(3, 4));
	EXPECT("fd: -1, offset: 4294967298, len: 12884901892");
	TRACED(readahead, -1, HALVES(1, 2), 5);
	EXPECT("fd: -1, offset: 4294967298, count: 5");
	TRACED(sync_file_range, -1, HALVES(1, 2), HALVES(3, 4), 2);
	EXPECT("fd: -1, offset: 4294967298, nbytes: 12884901892, flags: WRITE");
#ifdef __i386__
	TRACED(ftruncate64, -1, HALVES(-2, 0xfffffffe));
	EXPECT("fd: -1, length: -4294967298");
	TRACED(fadvise64_64, -1, HALVES(1, 2), HALVES(3, 4), 1);
	EXPECT("fd: -1, offset: 4294967298, len: 12884901892, advice: RANDOM");
#endif
	return 0;
}
