/* Functions that depart from the calling convention, and a variable of the C library. */
#include <stdio.h>

#define KEPT __attribute__((noinline))

struct couple {
	long a, b;
};

extern char *program_invocation_short_name;
volatile int one = 1;

KEPT __attribute__((ms_abi)) int foreign(int a, int b, int c, int d, int e)
{
	return a + b + c + d + e;
}

KEPT static long ignored(int value)
{
	printf("%d\n", value);
	return 1234;
}

KEPT static long used(int value)
{
	return printf("%d\n", value) + 40;
}

KEPT static struct couple halved(int value)
{
	printf("%d\n", value);
	return (struct couple){ 111, value };
}

KEPT void bare(int value)
{
	__asm__ volatile("" ::"r"(value));
}

int main(void)
{
	ignored(one);
	bare(one);
	printf("%s %ld\n", program_invocation_short_name, used(one));
	printf("%ld\n", halved(7 * one).b);
	return foreign(one, 2 * one, 3 * one, 4 * one, 5 * one) - 15;
}
