/* Code that an optimizer repeats, and a parameter that the prologue moves to another register. */
#include <stdio.h>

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

static __attribute__((noinline)) long width(int value)
{
	sink = value;
	return sink * 3;
}

static __attribute__((noinline)) long height(int value)
{
	sink = value;
	return sink * 3;
}

__attribute__((noinline)) void count_to(int count)
{
	for (int i = 0; i < count; i++)
		sink = i; /* mark: counted */
}

static inline int clamp(int value)
{
	if (value < 2)
		return 2;
	return value > 9 ? 9 : value;
}

static void add_up(const int *values, int count)
{
	long total = 0;

	for (int i = 0; i < count; i++) {
		int clamped = clamp(values[i]);

		total += clamped;
		printf("%d %d %ld\n", i, clamped, total); /* mark: peeled */
	}
}

int main(void)
{
	unrolled(turns, turns);
	kept(turns);
	count_to(3 * turns);
	add_up((int[]){ -9, 4, 20, turns }, turns / 7 + 3);
	sink = width(turns) + height(-turns); /* mark: once */
	return 0;
}
