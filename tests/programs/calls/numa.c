#include <linux/mempolicy.h>
#include <unistd.h>

#include "expect.h"

static void policies(void)
{
	unsigned long nodes[1024 / (8 * sizeof(long))] = { 1 };
	int mode;

	long failed = TRACED(set_mempolicy, MPOL_BIND | MPOL_F_STATIC_NODES, nodes, 65);
	EXPECT("mode: BIND|STATIC_NODES, nmask: [0], maxnode: 65");
	if (!failed) {
		TRACED(get_mempolicy, &mode, nodes, 1025, NULL, 0);
		EXPECT("policy: BIND|STATIC_NODES, nmask: [0], maxnode: 1025");
	}
	TRACED(get_mempolicy, &mode, NULL, 0, NULL, MPOL_F_ADDR | 0x100);
	EXPECT("policy: %p, flags: ADDR|0x100", (void *)&mode);
	TRACED(set_mempolicy, MPOL_DEFAULT, NULL, 0);
	EXPECT("mode: DEFAULT");

	nodes[0] = 0x15;
	TRACED(mbind, 1, 4096, MPOL_INTERLEAVE, nodes, 5, MPOL_MF_STRICT | MPOL_MF_MOVE);
	EXPECT("start: 0x1, len: 4096, mode: INTERLEAVE, nmask: [0, 2], maxnode: 5, "
	       "flags: STRICT|MOVE");
	TRACED(set_mempolicy_home_node, 1, 4096, 0, 1);
	EXPECT("start: 0x1, len: 4096, home_node: 0, flags: 0x1");
}

static void moving(void)
{
	unsigned long first = 1;
	void *nowhere = unmapped(), *pages[] = { &first, nowhere };
	int status[2];

	TRACED(migrate_pages, 0, 9, at_page_end(&first, sizeof(first)), nowhere);
	EXPECT("pid: 0, maxnode: 9, old_nodes: [0], new_nodes: %p", nowhere);

	long failed = TRACED(move_pages, getpid(), 2, pages, NULL, status, 0);
	EXPECT("pid: %s, nr_pages: 2, pages: [%p, %p], status: %s", own_pid_text(), pages[0],
	       nowhere, failed ? text("%p", status) : text("[%d, %d]", status[0], status[1]));
}

int main(void)
{
	policies();
	moving();
	return 0;
}
