/* Scenarios in which what a call's arguments lead to is hard to get right. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenario.h"

/* The bytes, in a mapping of a file that nothing has faulted in. */
static char *untouched(const void *bytes, size_t size)
{
	int fd = memfd_create("untouched", MFD_CLOEXEC);

	REQUIRE(write(fd, bytes, size) == (ssize_t)size);

	char *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	REQUIRE(mapping != MAP_FAILED && !close(fd));
	return mapping;
}

static void hard_paths(char **arguments)
{
	const char *path = arguments[0];
	void *nowhere = unmapped();

	syscall(NR_faccessat, AT_FDCWD, untouched(path, strlen(path) + 1), F_OK);
	syscall(NR_faccessat, AT_FDCWD, at_page_end(path, strlen(path) + 1), F_OK);
	syscall(NR_faccessat, AT_FDCWD, nowhere, F_OK);
	printf("%p\n", nowhere);
}

static void untouched_exec(char **arguments)
{
	char *program = untouched(arguments[0], strlen(arguments[0]) + 1);

	execve(program, (char *[]){ untouched("zero", 5), untouched("one", 4), NULL },
	       (char *[]){ untouched("A=b", 4), NULL });
	REQUIRE(!"execve");
}

static char fifo_path[] = "original-fifo";

static void *overwrite_path(void *opener)
{
	wait_until_asleep(*(pid_t *)opener);
	memset(fifo_path, 'X', strlen(fifo_path));
	announce("blocked");
	wait_for_test();
	close(open("original-fifo", O_WRONLY));
	return NULL;
}

static void overwritten_path(char **arguments)
{
	pid_t opener = gettid();

	(void)arguments;
	REQUIRE(!mkfifo(fifo_path, 0600));

	pthread_t thread = start_thread(overwrite_path, &opener);
	REQUIRE(open(fifo_path, O_RDONLY) >= 0);
	pthread_join(thread, NULL);
}

static void huge_exec(char **arguments)
{
	enum {
		COUNT = 5000,
		LONG = 100 << 10
	};
	static char *list[COUNT + 1], long_one[LONG + 1];

	(void)arguments;
	for (int i = 0; i < COUNT; i++)
		list[i] = strdup(text("argument-%d", i));
	for (int i = 0; i < LONG; i++)
		long_one[i] = (char)('a' + i % 26);
	list[1] = "";
	list[2] = long_one;
	execve("/bin/true", list, (char *[]){ NULL });
	REQUIRE(!"execve");
}

static void write_word(int fd, const char *word)
{
	syscall(NR_write, fd, word, strlen(word));
}

static void changing_fds(char **arguments)
{
	enum {
		FD = 50,
		SAME_CACHE_SLOT = FD + 16
	};

	(void)arguments;
	REQUIRE(!mkdir("before", 0700));
	REQUIRE(dup2(creat("first", 0600), FD) == FD);
	write_word(FD, "opened");
	REQUIRE(dup2(creat("before/second", 0600), FD) == FD);
	write_word(FD, "replaced");
	REQUIRE(dup2(creat("third", 0600), SAME_CACHE_SLOT) == SAME_CACHE_SLOT);
	write_word(SAME_CACHE_SLOT, "neighbour");
	write_word(FD, "again");
	REQUIRE(!rename("before", "after"));
	write_word(FD, "moved");
	REQUIRE(!unlink("after/second"));
	write_word(FD, "unlinked");
	close(FD);
	write_word(FD, "closed");
}

/* Prints how /proc names each kind of file that it then syncs. */
static void kinds_of_file(char **arguments)
{
	enum {
		DEPTH = 40
	};
	int ends[2];

	(void)arguments;
	for (int i = 0; i < DEPTH; i++)
		REQUIRE(!mkdir("a-rather-long-name-for-a-directory", 0700) &&
			!chdir("a-rather-long-name-for-a-directory"));
	REQUIRE(!pipe(ends));

	int fds[] = {
		ends[0],
		creat("deep", 0600),
		open("/", O_RDONLY),
		open("/proc", O_RDONLY),
		open("/dev/null", O_RDONLY),
		open("/proc/self/ns/net", O_RDONLY),
		memfd_create("memory", 0),
		(int)syscall(NR_socket, 1, 1, 0),
		(int)syscall(NR_eventfd2, 0, 0),
		(int)syscall(NR_pidfd_open, getpid(), 0),
	};
	for (size_t i = 0; i < sizeof(fds) / sizeof(*fds); i++) {
		fdatasync(fds[i]);
		announce(fd_text(fds[i]));
	}
}

static void hostile_text(char **arguments)
{
	char name[] = "\33[2J\n\"\\\xff\xc3\x9b>";

	(void)arguments;
	REQUIRE(!prctl(PR_SET_NAME, name));
	write_word(creat(name, 0600), name);
	execve("/bin/true", (char *[]){ name, NULL }, (char *[]){ NULL });
	REQUIRE(!"execve");
}

static void big_write(char **arguments)
{
	size_t size = (size_t)number_from(arguments[0]);
	char *bytes = malloc(size);

	for (size_t i = 0; i < size; i++)
		bytes[i] = (char)('a' + i % 23);
	REQUIRE(pwrite(open("/dev/null", O_WRONLY), bytes, size, 0) == (ssize_t)size);
	free(bytes);
}

static void unknown_numbers(char **arguments)
{
	(void)arguments;
	syscall(500, 1L, 2L, 3L, 4L, 5L, 6L);
	syscall(9999, 0L, 0L, 0L, 0L, 0L, 0xabcL);
}

#ifdef __x86_64__
static void both_abis(char **arguments)
{
	enum {
		I386_ACCESS = 33
	};
	char *low = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	long result = I386_ACCESS;

	(void)arguments;
	memcpy(low, "/by-int-0x80", sizeof("/by-int-0x80"));
	/* The upper halves of the registers do not count. */
	__asm__ volatile("int $0x80"
			 : "+a"(result)
			 : "b"((long)low | 0x55L << 32), "c"(R_OK)
			 : "memory", "r8", "r9", "r10", "r11");
	syscall(I386_ACCESS, -1, -2);
}
#endif

const struct scenario scenarios[] = {
	SCENARIO(hard_paths),
	SCENARIO(untouched_exec),
	SCENARIO(overwritten_path),
	SCENARIO(huge_exec),
	SCENARIO(changing_fds),
	SCENARIO(kinds_of_file),
	SCENARIO(hostile_text),
	SCENARIO(big_write),
	SCENARIO(unknown_numbers),
#ifdef __x86_64__
	SCENARIO(both_abis),
#endif
	{ NULL },
};
