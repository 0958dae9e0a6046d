/* A workload: calls one function with a struct, as many times as it is told to. */
#include <stdlib.h>

struct request {
	long id;
	char name[16];
	enum {
		WAITING,
		READY
	} state;
	short flags;
};

long handle(const struct request *request, long number);

__attribute__((noinline)) long handle(const struct request *request, long number)
{
	__asm__ volatile("" : "+r"(number) : "r"(request) : "memory");
	return request->id + number;
}

int main(int argc, char **argv)
{
	struct request request = { .name = "hello", .state = READY, .flags = 5 };
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;

	for (; request.id < count; request.id++)
		handle(&request, request.id);
	return 0;
}
