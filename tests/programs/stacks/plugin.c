/* Built twice, alike but for the name of a function. */
#include <unistd.h>

static __attribute__((noinline)) void NAME(void)
{
	lseek(-1, 0, SEEK_SET);
	__asm__ volatile("");
}

void enter(void)
{
	NAME();
	__asm__ volatile("");
}
