/* A library, and with HOST the program that loads it. */
#ifdef HOST
#include <dlfcn.h>

int main(int argc, char **argv)
{
	int (*work)(int) = (int (*)(int))dlsym(dlopen(argv[argc - 1], RTLD_NOW), "work");

	return work(20) != 41;
}
#else
volatile int calls = 5;

__attribute__((noinline)) static int finish(int value)
{
	return value + (calls > 0);
}

int work(int input)
{
	int doubled = 2 * input;

	calls = doubled; /* mark: doubled */
	return finish(doubled);
}
#endif
