/* Outside a guest, each call here only reads, or has an argument that is sure to be refused. */
#include <fcntl.h>
#include <linux/kexec.h>
#include <linux/reboot.h>
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "expect.h"

enum {
	LOG_READ_ALL = 3,
	LOG_CONSOLE_LEVEL = 8,
	LOG_SIZE_BUFFER = 10,
	UNKNOWN_FLAG = 0x8000,
};

static void names(void)
{
	struct utsname name;
	void *nowhere = unmapped();

	TRACED(uname, &name);
	EXPECT("name: { sysname: \"Linux\", nodename: \"%s\", release: \"%s\", version: \"%s\", "
	       "machine: \"%s\", domainname: \"%s\" }",
	       name.nodename, name.release, name.version, name.machine, name.domainname);
	TRACED(uname, nowhere);
	EXPECT("name: %p", nowhere);

	const char *too_long = text("%065d", 0);
	TRACED(sethostname, too_long, 65);
	EXPECT("name: \"%s\", len: 65", too_long);
	TRACED(setdomainname, nowhere, -1);
	EXPECT("name: %p, len: -1", nowhere);
	if (in_guest()) {
		TRACED(setdomainname, "example.org", 7);
		EXPECT("name: \"example\", len: 7");
	}
}

static void state(void)
{
	struct sysinfo info;
	char bytes[40];

	TRACED(sysinfo, &info);
	EXPECT("info: { uptime: %ld, loads: [%lu, %lu, %lu], totalram: %lu, freeram: %lu,<*> "
	       "procs: %u, mem_unit: %u }",
	       info.uptime, info.loads[0], info.loads[1], info.loads[2], info.totalram,
	       info.freeram, info.procs, info.mem_unit);
	TRACED(getrandom, bytes, sizeof(bytes), GRND_INSECURE);
	EXPECT("ubuf: \"<*>\"..., len: 40, flags: INSECURE");
	TRACED(getrandom, bytes, 1, GRND_NONBLOCK | UNKNOWN_FLAG);
	EXPECT("ubuf: %p, len: 1, flags: NONBLOCK|0x8000", bytes);
}

static void kernel_log(void)
{
	char line[512];

	TRACED(syslog, LOG_READ_ALL, line, -1);
	EXPECT("type: READ_ALL, buf: %p, len: -1", line);
	TRACED(syslog, LOG_CONSOLE_LEVEL, line, 99);
	EXPECT("type: CONSOLE_LEVEL, len: 99");
	if (in_guest()) {
		TRACED(syslog, LOG_SIZE_BUFFER, line, 1);
		EXPECT("type: SIZE_BUFFER");
		TRACED(syslog, LOG_READ_ALL, line, sizeof(line));
		EXPECT("type: READ_ALL, buf: \"<*>, len: 512");
	}
}

static void modules(void)
{
	TRACED(init_module, 0x1000, 1, "debug=1");
	EXPECT("umod: 0x1000, len: 1, uargs: \"debug=1\"");
	TRACED(finit_module, -1, "", UNKNOWN_FLAG | 1);
	EXPECT("fd: -1, uargs: \"\", flags: IGNORE_MODVERSIONS|0x8000");
	TRACED(delete_module, "no/such/module", O_NONBLOCK);
	EXPECT("name_user: \"no/such/module\", flags: NONBLOCK");
}

static void restarting(void)
{
	struct kexec_segment segment = { (void *)0x1000, 1, (void *)0x2000, 2 };

	TRACED(reboot, 1, LINUX_REBOOT_MAGIC2, LINUX_REBOOT_CMD_RESTART2, "loader");
	EXPECT("magic1: 0x1, magic2: MAGIC2, cmd: RESTART2, arg: \"loader\"");
	TRACED(reboot, LINUX_REBOOT_MAGIC1, 2, LINUX_REBOOT_CMD_CAD_OFF, "unused");
	EXPECT("magic1: MAGIC1, magic2: 0x2, cmd: CAD_OFF");
	TRACED(kexec_load, 0x1000, 1, &segment, KEXEC_ON_CRASH | UNKNOWN_FLAG);
	EXPECT("entry: 0x1000, nr_segments: 1, "
	       "segments: [{ buf: 0x1000, bufsz: 1, mem: 0x2000, memsz: 2 }], "
	       "flags: ARCH_DEFAULT|ON_CRASH|0x8000");
#ifdef NR_kexec_file_load
	TRACED(kexec_file_load, -1, 0, 6, "quiet", KEXEC_FILE_NO_INITRAMFS | UNKNOWN_FLAG);
	EXPECT("kernel_fd: -1, cmdline_len: 6, cmdline_ptr: \"quiet\", flags: NO_INITRAMFS|0x8000");
#endif
}

int main(void)
{
	names();
	state();
	kernel_log();
	modules();
	restarting();
	return 0;
}
