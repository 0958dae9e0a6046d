#include "expect.h"

#define WITHOUT_ARGUMENTS(name)        \
	do {                           \
		TRACED(name, 1, 2, 3); \
		EXPECT("%s", "");      \
	} while (0)

static void removed(void)
{
	TRACED(nfsservctl, 0, 0x1000, NULL);
	EXPECT("cmd: 0, arg: 0x1000");
#ifdef NR__sysctl
	struct {
		const int *name;
		int length;
		void *rest[8];
	} args = { (const int[]){ 1, 2 }, 2, { 0 } };

	TRACED(_sysctl, &args);
	EXPECT("args: { name: [1, 2], nlen: 2 }");
	TRACED(create_module, "name", 1);
	EXPECT("name: \"name\", size: 1");
	TRACED(uselib, "missing");
	EXPECT("library: \"missing\"");
	TRACED(get_kernel_syms, 0x1000);
	EXPECT("table: 0x1000");
	TRACED(query_module, "name", 0, 0x1000, 1, 0x2000);
	EXPECT("name: \"name\", which: 0, buf: 0x1000, bufsize: 1, needed: 0x2000");
#endif
}

int main(void)
{
	removed();
#ifdef __x86_64__
	WITHOUT_ARGUMENTS(afs_syscall);
	WITHOUT_ARGUMENTS(security);
	WITHOUT_ARGUMENTS(tuxcall);
	WITHOUT_ARGUMENTS(vserver);
	TRACED(lookup_dcookie, 0x10, 0x1000, 1);
	EXPECT("cookie64: 0x10, buf: 0x1000, len: 1");
#endif
	return 0;
}
