/* Code that an optimizer repeats, and a parameter that the prologue moves to another register. */
volatile long sink;
volatile int turns = 7;

static inline void store(int value)
{
	sink = value;
}

__attribute__((noinline)) void unrolled(int count, int step)
{
	int total = 0;

#pragma GCC unroll 4
	for (int i = 0; i < count; i++) {
		int square = i * i;

		total += square + step;
		sink = total; /* mark: turn */
	}
}

__attribute__((noinline)) void kept(register int first)
{
	for (int i = 0; i < 3; i++)
		store(first + i);
}

int main(void)
{
	unrolled(turns, turns);
	kept(turns);
	return 0;
}
