#include <linux/futex.h>
#include <stdint.h>
#include <time.h>

#include "expect.h"

/* What an unused argument holds must not show. */
#define JUNK 0xbad

static uint32_t words[2] = { 1, 1 };
static void *const first = &words[0], *const second = &words[1];

/* No wait blocks, because the word never has the expected value. */
static void waits_and_wakes(void)
{
	struct timespec timeout = { 1, 2 };
	void *nowhere = unmapped();

	TRACED(futex, first, FUTEX_WAIT_PRIVATE, 0, &timeout, JUNK, JUNK);
	EXPECT("uaddr: %p, op: WAIT_PRIVATE, val: 0, utime: { tv_sec: 1, tv_nsec: 2 }", first);
	TRACED(futex, NULL, FUTEX_WAIT, 2, nowhere, JUNK, JUNK);
	EXPECT("uaddr: NULL, op: WAIT, val: 2, utime: %p", nowhere);
	TRACED(futex, first, FUTEX_WAIT_BITSET_PRIVATE | FUTEX_CLOCK_REALTIME, 0, NULL, JUNK, -1);
	EXPECT("uaddr: %p, op: WAIT_BITSET_PRIVATE|CLOCK_REALTIME, val: 0, val3: MATCH_ANY", first);
	TRACED(futex, first, FUTEX_WAKE, 3, JUNK, JUNK, JUNK);
	EXPECT("uaddr: %p, op: WAKE, val: 3", first);
	TRACED(futex, first, FUTEX_WAKE_BITSET, 1, JUNK, JUNK, 0x30);
	EXPECT("uaddr: %p, op: WAKE_BITSET, val: 1, val3: 0x30", first);
	TRACED(futex, first, 0x7e, 1, 2, 3, 4);
	EXPECT("uaddr: %p, op: 0x7e, val: 1, utime: 0x2, uaddr2: 0x3, val3: 0x4", first);
}

static void two_words(void)
{
	TRACED(futex, first, FUTEX_REQUEUE, 1, 2, second, JUNK);
	EXPECT("uaddr: %p, op: REQUEUE, val: 1, utime: 2, uaddr2: %p", first, second);
	TRACED(futex, first, FUTEX_CMP_REQUEUE_PRIVATE, 1, 0, second, 0);
	EXPECT("uaddr: %p, op: CMP_REQUEUE_PRIVATE, val: 1, utime: 0, uaddr2: %p, val3: 0", first,
	       second);
	TRACED(futex, first, FUTEX_WAKE_OP, 1, 2, second,
	       FUTEX_OP(FUTEX_OP_ADD, -3, FUTEX_OP_CMP_GT, 4));
	EXPECT("uaddr: %p, op: WAKE_OP, val: 1, utime: 2, uaddr2: %p, "
	       "val3: { op: ADD, cmp: GT, oparg: -3, cmparg: 4 }",
	       first, second);
	TRACED(futex, first, FUTEX_WAIT_REQUEUE_PI, 0, NULL, second, JUNK);
	EXPECT("uaddr: %p, op: WAIT_REQUEUE_PI, val: 0, uaddr2: %p", first, second);
}

static void priority_inheritance(void)
{
	uint32_t lock = 0;

	TRACED(futex, &lock, FUTEX_LOCK_PI, JUNK, NULL, JUNK, JUNK);
	EXPECT("uaddr: %p, op: LOCK_PI", (void *)&lock);
	TRACED(futex, &lock, FUTEX_TRYLOCK_PI, JUNK, JUNK, JUNK, JUNK);
	EXPECT("uaddr: %p, op: TRYLOCK_PI", (void *)&lock);
	TRACED(futex, &lock, FUTEX_UNLOCK_PI, JUNK, JUNK, JUNK, JUNK);
	EXPECT("uaddr: %p, op: UNLOCK_PI", (void *)&lock);
}

static void second_interface(void)
{
	enum {
		FLAGS = FUTEX_32 | FUTEX_PRIVATE_FLAG
	};
	struct futex_waitv waiters[] = {
		{ 0, (uintptr_t)first, FLAGS, 0 },
		{ 7, (uintptr_t)second, FUTEX_32, 0 },
	};
	const char *one = text("{ val: 0, uaddr: %p, flags: SIZE_U32|PRIVATE }", first);
	const char *other = text("{ val: 7, uaddr: %p, flags: SIZE_U32 }", second);
	int64_t timeout[] = { 1, 2 };

	TRACED(futex_waitv, waiters, 2, 0, timeout, CLOCK_MONOTONIC);
	EXPECT("waiters: [%s, %s], nr_futexes: 2, timeout: { tv_sec: 1, tv_nsec: 2 }, "
	       "clockid: MONOTONIC",
	       one, other);
	TRACED(futex_waitv, at_page_end(waiters, sizeof(waiters) - 1), 2, 1, NULL, 0);
	EXPECT("waiters: [%s, ...], nr_futexes: 2, flags: 0x1, clockid: REALTIME", one);
	TRACED(futex_wait, first, 0, FUTEX_BITSET_MATCH_ANY, FLAGS, NULL, CLOCK_MONOTONIC);
	EXPECT("uaddr: %p, val: 0, mask: MATCH_ANY, flags: SIZE_U32|PRIVATE, clockid: MONOTONIC",
	       first);
	TRACED(futex_wake, first, 6, 1, 0x100);
	EXPECT("uaddr: %p, mask: 0x6, nr: 1, flags: SIZE_U8|0x100", first);
	TRACED(futex_requeue, waiters, 0, 1, 0);
	EXPECT("waiters: [%s, %s], nr_wake: 1, nr_requeue: 0", one, other);
}

static void robust_lists(void)
{
	void *head;
	size_t size;

	REQUIRE(!TRACED(get_robust_list, 0, &head, &size));
	EXPECT("head_ptr: %p, len_ptr: %zu", head, size);
	TRACED(set_robust_list, head, size);
	EXPECT("head: %p, len: %zu", head, size);
	TRACED(set_robust_list, NULL, 1);
	EXPECT("head: NULL, len: 1");
	TRACED(get_robust_list, -1, &head, NULL);
	EXPECT("pid: -1, head_ptr: %p", (void *)&head);
}

int main(void)
{
	waits_and_wakes();
	two_words();
	priority_inheritance();
	second_interface();
	robust_lists();
	return 0;
}
