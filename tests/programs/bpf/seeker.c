/* Seeks to each offset below its argument, on a read-only and then a read-write /dev/null. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct stream {
	int fd;
	unsigned f_mode;
	/* A read of `f_mode` that is too wide takes this in. */
	signed char bias;
	int step : 5;
	unsigned level : 3;
};

struct stream streams[2];

static inline __attribute__((always_inline)) void inlined_seek(const struct stream *file,
							       long offset)
{
	lseek(file->fd, offset, SEEK_CUR);
}

__attribute__((noinline)) void seek(const struct stream *file, long offset, int orig, int fd)
{
	__asm__ volatile("" : : "r"(file) : "memory");
	lseek(fd, offset, orig);
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;

	streams[0] = (struct stream){ open("/dev/null", O_RDONLY), 0x80000001, -3, -7, 5 };
	streams[1] = (struct stream){ open("/dev/null", O_RDWR), 0x80000003, -3, -7, 5 };
	for (int i = 0; i < 2; i++)
		for (long offset = 0; offset < count; offset++)
			seek(&streams[i], offset, SEEK_SET, streams[i].fd);
	if (argc > 2) {
		seek(NULL, 0, SEEK_SET, -1);
		inlined_seek(&streams[0], 100);
		getppid();
		inlined_seek(&streams[1], 200);
	}
	return 0;
}
