/* A marker, an IFUNC of the program's own, and instructions that the kernel cannot probe. */
#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

__attribute__((section(".probes"))) volatile unsigned short shop_sold_semaphore;
volatile int one = 1;
int stock[2] = { 11, 12 };

static int slow(int value)
{
	return value;
}

static int fast(int value)
{
	return -value;
}

__attribute__((used)) static int (*pick(void))(int)
{
	return one ? fast : slow;
}

int negate(int value) __attribute__((ifunc("pick")));

__asm__(".text\n"
	".type odd_locked, @function\n"
	"odd_locked: lock incl (%rdi); ret\n"
	".size odd_locked, . - odd_locked\n"
	".type odd_vector, @function\n"
	"odd_vector: vpor %xmm0, %xmm1, %xmm2; ret\n"
	".size odd_vector, . - odd_vector\n"
	".type odd_store, @function\n"
	"odd_store: vmovd %xmm0, %edi; ret\n"
	".size odd_store, . - odd_store\n"
	".type odd_wide, @function\n"
	"odd_wide: movabs $1, %rax; ret\n"
	".size odd_wide, . - odd_wide\n");
void odd_wide(int value);

int main(void)
{
	const char *item = "pear";

	if (shop_sold_semaphore)
		DTRACE_PROBE4(shop, sold, -3 * one, item, stock[1], 7);
	odd_wide(9);
	return negate(one) + 1;
}
