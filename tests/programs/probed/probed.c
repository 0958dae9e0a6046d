/* What the tests of probes look into. A comment such as `mark: one` names a line for them. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* A call of it stays a call, with its arguments where the ABI puts them. */
#ifdef __clang__
#define KEPT __attribute__((noinline))
#else
#define KEPT __attribute__((noipa))
#endif

enum state {
	IDLE,
	READY,
	BROKEN = -2
};

struct narrow {
	int8_t tiny;
	uint8_t byte;
	int16_t half;
	uint16_t unsigned_half;
	int32_t word;
	unsigned low : 3;
	int negative : 5;
	unsigned wide : 17;
	bool flag;
};

struct request {
	int id;
	const char *name;
	enum state state;
	struct narrow narrow;
	short pair[2];
	char label[8];
	union {
		uint32_t bits;
		float ratio;
	};
	struct request *next;
};

struct couple {
	long a, b;
};

struct large {
	long values[4];
};

static struct {
	int count;
	const char *word;
} settings = { 41, "static" };

volatile long sink;
/* The compiler cannot know what is passed. */
volatile int one = 1;

KEPT int handle(struct request *req, int n)
{
	int total = req->id + n;

	sink = total;
	sink = req->narrow.word; /* mark: summed */
	settings.count += one;
	settings.word += sink == 0;
	return total + settings.count - settings.count;
}

KEPT long mixed(double ratio, int n, struct couple couple)
{
	return (long)ratio + n + couple.a + couple.b;
}

KEPT long many(int a, int b, int c, int d, int e, int f, int g, int h, short i, struct large large,
	       signed char j)
{
	return a + b + c + d + e + f + g + h + i + large.values[one] + j;
}

KEPT struct couple make_couple(long a)
{
	return (struct couple){ a, -a };
}

KEPT long escape(const void *pointer)
{
	return sink = *(const unsigned char *)pointer;
}

/* Its parameter lives in the frame, where it is not yet at the entry. */
KEPT long addressed(long value)
{
	return escape(&value) + 1;
}

KEPT long forward(const void *pointer)
{
	sink = 0;
	return escape(pointer);
}

KEPT long wait_for(const struct timeval *limit)
{
	return limit->tv_sec;
}

static inline int twice(int value)
{
	sink = value;
	value += 100;
	sink = value; /* mark: raised */
	return 2 * value;
}

static __attribute__((noinline)) int cloned(const struct couple *couple, int scale, int unused)
{
	(void)unused;
	sink = couple->a;
	return (int)couple->b * scale;
}

KEPT int shared(int value)
{
	int copy = value; /* mark: copied */
	sink = copy;
	return copy;
}

static void call_with_values(void)
{
	struct request last = { .id = 8 };
	struct request request = { 7,
				   "hello",
				   READY,
				   { -3, 200, -300, 60000, -70000, 5, -7, 100000, true },
				   { 1, -2 },
				   "tag",
				   { 0x3fc00000 },
				   &last };
	struct couple couple = { 10 * one, -11 * one };

	handle(&request, 3 * one);
	sink = mixed(2.5 * one, -4 * one, couple);
	sink = many(one, 2, 3, 4, 5, 6, 7, 8, -9, (struct large){ { 1, 2, 3, 4 } }, -10);
	sink = make_couple(6 * one).b;
	sink = addressed(77 * one);
	sink = forward("A");
	sink = wait_for(&(struct timeval){ 5, 6 });
	sink = shared(12 * one);
}

static void call_copies(void)
{
	int (*volatile pointer)(int) = twice;
	struct couple couple = { one, 2 * one };

	sink = twice(one);
	sink = twice(2 * one);
	sink = pointer(3 * one);
	sink = cloned(&couple, 9, one);
	sink = cloned(&couple, 9, 2 * one);
}

static void compare(void)
{
	int (*volatile function)(const void *, const void *, size_t) = memcmp;
	static const char zeros[4321];

	sink = function(zeros, zeros, sizeof(zeros));
}

static void call_in_children(void)
{
	for (int i = 0; i < 20; i++) {
		if (!fork())
			_exit(shared(i) - i);
		wait(NULL);
	}
}

static void repeat(long count)
{
	struct request request = { .name = "hello", READY };

	while (request.id++ != count)
		handle(&request, -1);
}

int main(int argc, char **argv)
{
	const char *scenario = argc > 1 ? argv[1] : "";

	if (!strcmp(scenario, "children")) {
		call_in_children();
	} else if (!strcmp(scenario, "repeat")) {
		repeat(strtol(argv[2], NULL, 10));
	} else if (!strcmp(scenario, "busy")) {
		for (puts("running"), fflush(stdout);; usleep(1000))
			shared(-1);
	} else {
		call_with_values();
		call_copies();
		compare();
	}
	return 0;
}
