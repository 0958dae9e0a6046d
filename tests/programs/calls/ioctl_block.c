/* No request here reaches a device. */
#include <linux/blkpg.h>
#include <linux/blktrace_api.h>
#include <linux/blkzoned.h>
#include <linux/fs.h>
#include <linux/loop.h>
#include <linux/pr.h>
#include <stdint.h>
#include <sys/ioctl.h>

#include "files.h"

static void disks(void)
{
	uint64_t range[] = { 0, 4096 };
	int read_only = 1;

	TRACED(ioctl, -1, BLKROSET, &read_only);
	EXPECT("fd: -1, cmd: BLKROSET, arg: 1");
	TRACED(ioctl, -1, BLKRASET, 0);
	EXPECT("fd: -1, cmd: BLKRASET, arg: 0");
	TRACED(ioctl, -1, BLKFLSBUF, 7);
	EXPECT("fd: -1, cmd: BLKFLSBUF");
	TRACED(ioctl, -1, BLKDISCARD, range);
	EXPECT("fd: -1, cmd: BLKDISCARD, arg: [0, 4096]");
	TRACED(ioctl, -1, BLKGETSIZE64, range);
	EXPECT("fd: -1, cmd: BLKGETSIZE64, arg: %p", (void *)range);
}

static void partitions(void)
{
	struct blkpg_partition partition = { .start = 512, 1024, 2 };
	struct blkpg_ioctl_arg request = { BLKPG_ADD_PARTITION, 0, 152, &partition };

	TRACED(ioctl, -1, BLKPG, &request);
	EXPECT("fd: -1, cmd: BLKPG, arg: { op: ADD_PARTITION, datalen: 152, data: { start: 512, "
	       "length: 1024, pno: 2 } }");
	request.data = at_page_end(&partition, 8);
	TRACED(ioctl, -1, BLKPG, &request);
	EXPECT("fd: -1, cmd: BLKPG, arg: { op: ADD_PARTITION, datalen: 152, data: %p }",
	       request.data);
}

static void services(void)
{
	struct blk_user_trace_setup trace = { "stale", BLK_TC_READ | BLK_TC_FUA, .buf_nr = 4 };
	struct blk_zone_report report = { .sector = 8, .nr_zones = 100 };
	struct pr_preempt preempt = { 0xa, 0xb, PR_EXCLUSIVE_ACCESS, PR_FL_IGNORE_KEY };

	TRACED(ioctl, -1, BLKTRACESETUP, &trace);
	EXPECT("fd: -1, cmd: BLKTRACESETUP, arg: { act_mask: READ|FUA, buf_nr: 4 }");
	TRACED(ioctl, -1, BLKREPORTZONE, &report);
	EXPECT("fd: -1, cmd: BLKREPORTZONE, arg: { sector: 8, nr_zones: 100 }");
	TRACED(ioctl, -1, IOC_PR_PREEMPT, &preempt);
	EXPECT("fd: -1, cmd: IOC_PR_PREEMPT, arg: { old_key: 0xa, new_key: 0xb, type: "
	       "EXCLUSIVE_ACCESS, flags: IGNORE_KEY }");
}

static void loop_devices(void)
{
	int image = create_file("image", "");
	struct loop_config config = { (unsigned)image, 512,
				      .info = { .lo_inode = 77,
						.lo_offset = 1,
						.lo_flags = LO_FLAGS_AUTOCLEAR,
						.lo_file_name = "image" } };
	struct loop_info old = { .lo_offset = 2, LO_CRYPT_XOR, .lo_name = "old" };

	TRACED(ioctl, -1, LOOP_SET_FD, image);
	EXPECT("fd: -1, cmd: LOOP_SET_FD, arg: %s", fd_text(image));
	TRACED(ioctl, -1, LOOP_CONFIGURE, &config);
	EXPECT("fd: -1, cmd: LOOP_CONFIGURE, arg: { fd: %s, block_size: 512, info: { lo_offset: 1, "
	       "lo_encrypt_type: NONE, lo_flags: AUTOCLEAR, lo_file_name: \"image\" } }",
	       fd_text(image));
	TRACED(ioctl, -1, LOOP_SET_STATUS, &old);
	EXPECT("fd: -1, cmd: LOOP_SET_STATUS, arg: { lo_offset: 2, lo_encrypt_type: XOR, lo_name: "
	       "\"old\" }");
	TRACED(ioctl, -1, LOOP_CTL_REMOVE, 0);
	EXPECT("fd: -1, cmd: LOOP_CTL_REMOVE, arg: 0");
}

int main(void)
{
	disks();
	partitions();
	services();
	loop_devices();
	return 0;
}
