#include <stdint.h>

#include "expect.h"

#if defined(__x86_64__) || defined(__i386__)
#include <asm/ldt.h>
#include <asm/prctl.h>

static void processor_state(void)
{
	uint64_t value;

	TRACED(arch_prctl, ARCH_GET_CPUID, 5);
	EXPECT("option: GET_CPUID");
	TRACED(arch_prctl, ARCH_GET_XCOMP_SUPP, &value);
	EXPECT("option: GET_XCOMP_SUPP, arg2: %#llx", (unsigned long long)value);
	TRACED(arch_prctl, ARCH_REQ_XCOMP_PERM, 18);
	EXPECT("option: REQ_XCOMP_PERM, arg2: TILEDATA");
	TRACED(arch_prctl, 0x7777, 5);
	EXPECT("option: 0x7777, arg2: 0x5");
#ifdef __x86_64__
	TRACED(arch_prctl, ARCH_GET_FS, &value);
	EXPECT("option: GET_FS, arg2: %#lx", value);
	TRACED(arch_prctl, ARCH_SET_GS, NULL);
	EXPECT("option: SET_GS, arg2: NULL");
#endif
}

static void segments(void)
{
	const char *shown = "{ entry_number: 9999, base_addr: 0x1000, limit: 0xff, seg_32bit: 1, "
			    "contents: CODE, useable: 1 }";
	struct user_desc segment = { 9999, 0x1000, 0xff, .seg_32bit = 1, .useable = 1 };

	segment.contents = MODIFY_LDT_CONTENTS_CODE;
	TRACED(set_thread_area, at_page_end(&segment, sizeof(segment)));
	EXPECT("u_info: %s", shown);
	TRACED(get_thread_area, &segment);
	EXPECT("u_info: %s", shown);

	long result = TRACED(modify_ldt, 0x11, &segment, sizeof(segment));
	EXPECT_RESULT(text("%d", (int)result), "func: 17, ptr: %s, bytecount: 16", shown);
	if (TRACED(modify_ldt, 2, &segment, 2) == 2)
		EXPECT("func: 2, ptr: \"\\0\\0\", bytecount: 2");
	else
		EXPECT("func: 2, ptr: %p, bytecount: 2", (void *)&segment);
}

int main(void)
{
	processor_state();
	segments();
	TRACED(ioperm, 0x10000, 1, 0);
	EXPECT("from: 0x10000, num: 1, turn_on: 0");
	TRACED(iopl, 4);
	EXPECT("level: 4");
	return 0;
}
#elif defined(__s390x__)
int main(void)
{
	uint64_t block[4] = { 0, 1, 2, 0x1000 };

	TRACED(s390_runtime_instr, 2, 5);
	EXPECT("command: STOP");
	TRACED(s390_guarded_storage, 2, block);
	EXPECT("command: SET_BC_CB, gs_cb: { gsd: 0x1, gssm: 0x2, gs_epl_a: 0x1000 }");
	TRACED(s390_sthyi, 0, NULL, NULL, 1);
	EXPECT("function_code: CP_IFL_CAP, flags: 0x1");
	TRACED(s390_pci_mmio_write, 0x1000, "ab", 2);
	EXPECT("mmio_addr: 0x1000, user_buffer: \"ab\", length: 2");
	TRACED(s390_pci_mmio_read, 0x1000, block, 2);
	EXPECT("mmio_addr: 0x1000, user_buffer: %p, length: 2", (void *)block);
	return 0;
}
#else
/* arm64 has no calls of its own, and a program must expect something. */
int main(void)
{
	TRACED(getpid);
	EXPECT("%s", "");
	return 0;
}
#endif
