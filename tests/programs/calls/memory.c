#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "expect.h"

static size_t page;

static const char *address_text(long address)
{
	return text("%#lx", address);
}

/* Makes the call in this ABI's way, and expects `shown` as its arguments. */
static char *map(int protection, int flags, int fd, const char *shown)
{
#if defined(__i386__) || defined(__s390x__)
	long arguments[] = { 0, 65536, protection, flags, fd, 0 };
	long start = TRACED(mmap, arguments);

	EXPECT_RESULT(address_text(start), "arg: { len: 65536, %s }", shown);
#else
	long start = TRACED(mmap, NULL, 65536, protection, flags, fd, 0);

	EXPECT_RESULT(address_text(start), "len: 65536, %s", shown);
#endif
	return (char *)start;
}

static void mapping(void)
{
	int zeros = open("/dev/zero", O_RDONLY);
	char *start = map(PROT_READ, MAP_SHARED, zeros,
			  text("prot: READ, flags: SHARED, fd: %s", fd_text(zeros)));

	TRACED(remap_file_pages, start, page, 0, 1, MAP_NONBLOCK);
	EXPECT("start: %p, size: %zu, pgoff: 1, flags: NONBLOCK", start, page);
	TRACED(munmap, start, 65536);
	EXPECT("addr: %p, len: 65536", start);
	map(PROT_READ | 0x100, MAP_HUGETLB | 21 << 26, -1,
	    "prot: READ|0x100, flags: HUGETLB|HUGE_2MB, fd: -1");

	start = map(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, 0,
		    "prot: NONE, flags: PRIVATE|ANONYMOUS, fd: 0");
	long moved = TRACED(mremap, start, 65536, 131072, MREMAP_MAYMOVE, 0x1000);
	EXPECT_RESULT(address_text(moved),
		      "addr: %p, old_len: 65536, new_len: 131072, flags: MAYMOVE", start);
	TRACED(mremap, NULL, 1, 1, MREMAP_FIXED, 0x1000);
	EXPECT("addr: NULL, old_len: 1, new_len: 1, flags: FIXED, new_addr: 0x1000");

	long end = TRACED(brk, NULL);
	EXPECT_RESULT(address_text(end), "brk: NULL");
	TRACED(map_shadow_stack, NULL, 4096, 0x101);
	EXPECT("size: 4096, flags: SET_TOKEN|0x100");
}

static void protecting(char *start)
{
	TRACED(mprotect, start, page, PROT_READ | PROT_WRITE);
	EXPECT("start: %p, len: %zu, prot: READ|WRITE", start, page);
	TRACED(pkey_mprotect, start + 1, 1, PROT_NONE, -1);
	EXPECT("start: %p, len: 1, prot: NONE, pkey: -1", start + 1);
	TRACED(pkey_alloc, 1, PKEY_DISABLE_WRITE);
	EXPECT("flags: 0x1, init_val: DISABLE_WRITE");
	TRACED(pkey_free, 99);
	EXPECT("pkey: 99");
	TRACED(mseal, start, page, 1);
	EXPECT("start: %p, len: %zu, flags: 0x1", start, page);
}

static void residence(char *start)
{
	unsigned char resident[4] = { 9, 9, 9, 9 };

	*start = 1;
	TRACED(mincore, start, 1, resident);
	EXPECT("start: %p, len: 1, vec: [1]", start);
	TRACED(msync, start, page, MS_SYNC | MS_INVALIDATE);
	EXPECT("start: %p, len: %zu, flags: SYNC|INVALIDATE", start, page);
	TRACED(madvise, start, page, MADV_DONTNEED);
	EXPECT("start: %p, len_in: %zu, behavior: DONTNEED", start, page);
	TRACED(madvise, NULL, 0, 999);
	EXPECT("start: NULL, behavior: 999");
	TRACED(mlock, start, 1);
	EXPECT("start: %p, len: 1", start);
	TRACED(mlock2, start, 1, MLOCK_ONFAULT);
	EXPECT("start: %p, len: 1, flags: ONFAULT", start);
	TRACED(munlock, start, 1);
	EXPECT("start: %p, len: 1", start);
	TRACED(mlockall, MCL_FUTURE | 0x100);
	EXPECT("flags: FUTURE|0x100");
	TRACED(munlockall);
	EXPECT("%s", "");
	TRACED(userfaultfd, O_CLOEXEC | 1);
	EXPECT("flags: USER_MODE_ONLY|CLOEXEC");
}

static void other_processes(void)
{
	char source[] = "abcdef", first[4], second[8];
	struct iovec local[] = { { first, sizeof(first) }, { second, sizeof(second) } };
	struct iovec remote = { source, 6 };
	const char *shown = text("[{ iov_base: %p, iov_len: 6 }]", source);

	REQUIRE(TRACED(process_vm_readv, getpid(), local, 2, &remote, 1, 0) == 6);
	EXPECT("pid: %s, lvec: [{ iov_base: \"abcd\", iov_len: 4 }, "
	       "{ iov_base: \"ef\", iov_len: 8 }], liovcnt: 2, rvec: %s, riovcnt: 1",
	       own_pid_text(), shown);
	TRACED(process_vm_writev, getpid(), local, 1, &remote, 1, 2);
	EXPECT("pid: %s, lvec: [{ iov_base: \"abcd\", iov_len: 4 }], liovcnt: 1, rvec: %s, "
	       "riovcnt: 1, flags: 0x2",
	       own_pid_text(), shown);
	TRACED(process_madvise, -1, &remote, 1, MADV_COLD, 0);
	EXPECT("pidfd: -1, vec: %s, vlen: 1, behavior: COLD", shown);
	TRACED(process_mrelease, -1, 1);
	EXPECT("pidfd: -1, flags: 0x1");
}

int main(void)
{
	page = (size_t)getpagesize();

	char *start = mmap(NULL, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	REQUIRE(start != MAP_FAILED);
	mapping();
	protecting(start);
	residence(start);
	other_processes();
	return 0;
}
