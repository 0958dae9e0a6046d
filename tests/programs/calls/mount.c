#include <linux/mount.h>
#include <sched.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/swap.h>

#include "files.h"

enum {
	DETACH = 2,
	UNIQUE_MOUNT_ID = 0x4000,
	ASK_POINT = 0x10,
	ASK_TYPE = 0x20,
	ASK_OPTIONS = 0x400,
};

struct mount_request {
	uint32_t size, fd;
	uint64_t id, parameter;
};

/* Each of these names a path that does not exist, or has flags that no kernel takes. */
static void refused_old_calls(void)
{
	void *nowhere = unmapped();

	TRACED(mount, "source", "absent", "tmpfs", MS_RDONLY | MS_NOSUID | 0x200, "size=1m");
	EXPECT("dev_name: \"source\", dir_name: \"absent\", type: \"tmpfs\", flags: "
	       "RDONLY|NOSUID|0x200, data: \"size=1m\"");
	TRACED(mount, NULL, "absent", nowhere, MS_MGC_VAL | MS_BIND, NULL);
	EXPECT("dir_name: \"absent\", type: %p, flags: MGC_VAL|BIND", nowhere);
	TRACED(umount2, "absent", DETACH | 0x100);
	EXPECT("name: \"absent\", flags: DETACH|0x100");
	TRACED(pivot_root, "absent", "absent/old");
	EXPECT("new_root: \"absent\", put_old: \"absent/old\"");
	TRACED(swapon, "absent", SWAP_FLAG_PREFER | 5);
	EXPECT("specialfile: \"absent\", swap_flags: PREFER|0x5");
	TRACED(swapoff, "absent");
	EXPECT("specialfile: \"absent\"");
	TRACED(acct, "absent");
	EXPECT("name: \"absent\"");
}

static void refused_new_calls(void)
{
	struct mount_attr attributes = { MOUNT_ATTR_IDMAP, MOUNT_ATTR__ATIME, MS_SLAVE, 999 };
	void *cut = at_page_end(&attributes, 24);

	TRACED(fsopen, "tmpfs", FSOPEN_CLOEXEC | 1U << 31);
	EXPECT("_fs_name: \"tmpfs\", flags: CLOEXEC|0x80000000");
	TRACED(fspick, AT_FDCWD, "absent", FSPICK_NO_AUTOMOUNT);
	EXPECT("dfd: CWD, path: \"absent\", flags: NO_AUTOMOUNT");
	TRACED(fsmount, -1, FSMOUNT_CLOEXEC, MOUNT_ATTR_NODEV | MOUNT_ATTR_NOATIME);
	EXPECT("fs_fd: -1, flags: CLOEXEC, attr_flags: NODEV|NOATIME");
	TRACED(open_tree, AT_FDCWD, "absent", OPEN_TREE_CLONE | AT_RECURSIVE);
	EXPECT("dfd: CWD, filename: \"absent\", flags: CLONE|RECURSIVE");
	TRACED(move_mount, -1, "absent", AT_FDCWD, "absent", MOVE_MOUNT_T_SYMLINKS);
	EXPECT("from_dfd: -1, from_pathname: \"absent\", to_dfd: CWD, to_pathname: \"absent\", "
	       "flags: T_SYMLINKS");
	TRACED(mount_setattr, AT_FDCWD, "absent", AT_RECURSIVE, &attributes, sizeof(attributes));
	EXPECT("dfd: CWD, path: \"absent\", flags: RECURSIVE, uattr: { attr_set: IDMAP, attr_clr: "
	       "_ATIME, propagation: SLAVE, userns_fd: 999 }, usize: 32");
	TRACED(mount_setattr, AT_FDCWD, "absent", 0, cut, sizeof(attributes));
	EXPECT("dfd: CWD, path: \"absent\", uattr: %p, usize: 32", cut);
	TRACED(open_tree_attr, AT_FDCWD, "absent", OPEN_TREE_CLOEXEC, &attributes, 8);
	EXPECT("dfd: CWD, filename: \"absent\", flags: CLOEXEC, uattr: { attr_set: IDMAP }, usize: "
	       "8");
}

static void configuration(void)
{
	TRACED(fsconfig, -1, FSCONFIG_SET_FLAG, "ro", NULL, 0);
	EXPECT("fd: -1, cmd: SET_FLAG, _key: \"ro\"");
	TRACED(fsconfig, -1, FSCONFIG_SET_STRING, "size", "1m", 0);
	EXPECT("fd: -1, cmd: SET_STRING, _key: \"size\", _value: \"1m\"");
	TRACED(fsconfig, -1, FSCONFIG_SET_BINARY, "blob", "a\0b", 3);
	EXPECT("fd: -1, cmd: SET_BINARY, _key: \"blob\", _value: \"a\\0b\", aux: 3");
	TRACED(fsconfig, -1, FSCONFIG_SET_PATH, "journal", "absent", AT_FDCWD);
	EXPECT("fd: -1, cmd: SET_PATH, _key: \"journal\", _value: \"absent\", aux: CWD");
	TRACED(fsconfig, -1, FSCONFIG_SET_FD, "fd", NULL, 1);
	EXPECT("fd: -1, cmd: SET_FD, _key: \"fd\", aux: %s", fd_text(1));
	TRACED(fsconfig, -1, 99, NULL, 0x10, 7);
	EXPECT("fd: -1, cmd: 99, _value: 0x10, aux: 7");
}

static void filesystem_types(void)
{
#ifdef NR_sysfs
	char name[64];

	long index = TRACED(sysfs, 1, "proc", 7);
	EXPECT("option: 1, arg1: \"proc\"");
	long result = TRACED(sysfs, 2, (unsigned)index, name);
	EXPECT("option: 2, arg1: %u, arg2: %s", (unsigned)index, output(result, name, "\"proc\""));
	TRACED(sysfs, 3, 7, 7);
	EXPECT("option: 3");
#endif
}

static unsigned long long mount_id(const char *path)
{
	struct statx status;

	REQUIRE(!statx(AT_FDCWD, path, 0, UNIQUE_MOUNT_ID, &status));
	return status.stx_mnt_id;
}

static void status(void)
{
	struct mount_request request = { sizeof(request), 0, mount_id("/proc"),
					 ASK_POINT | ASK_TYPE };
	const char *asked =
		text("{ size: 24, mnt_id: %#llx, param: MNT_POINT|FS_TYPE }", mount_id("/proc"));
	uint32_t buffer[256];

	long result = TRACED(statmount, at_page_end(&request, sizeof(request)), buffer,
			     sizeof(buffer), 0);
	EXPECT("req: %s, buf: %s, bufsize: 1024", asked,
	       output(result, buffer,
		      text("{ size: %u, mask: MNT_POINT|FS_TYPE, fs_type: \"proc\", mnt_point: "
			   "\"/proc\" }",
			   buffer[0])));
	TRACED(statmount, &request, buffer, 513, 0);
	EXPECT("req: %s, buf: %p, bufsize: 513", asked, (void *)buffer);

	request = (struct mount_request){ .size = sizeof(request), .fd = 999 };
	TRACED(statmount, &request, NULL, 0, 3);
	EXPECT("req: { size: 24, mnt_fd: 999 }, flags: BY_FD|0x2");
}

static void option_list(void)
{
	struct mount_request request = { sizeof(request), 0, mount_id("/dev/pts"), ASK_OPTIONS };
	uint32_t buffer[256] = { 0 };

	long result = TRACED(statmount, &request, buffer, sizeof(buffer), 0);
	EXPECT("req: { size: 24, mnt_id: %#llx, param: OPT_ARRAY }, buf: %s, bufsize: 1024",
	       mount_id("/dev/pts"),
	       output(result, buffer,
		      buffer[0] > 512
			      ? "{ size: <*>, opt_array: [<*>\"mode=<*>\", \"ptmxmode=<*>\"] }"
			      : "{ size: 512 }"));
}

static void listing(void)
{
	struct mount_request request = { .size = sizeof(request), .id = UINT64_MAX };
	unsigned long long ids[2];

	long result = TRACED(listmount, &request, ids, 2, 0);
	EXPECT("req: { size: 24, mnt_id: ROOT }, mnt_ids: %s, nr_mnt_ids: 2",
	       output(result, ids, text("[%#llx, %#llx]", ids[0], ids[1])));
	request.size = 4;
	TRACED(listmount, &request, NULL, 0, 1);
	EXPECT("req: { size: 4 }, flags: REVERSE");
}

static void real_mounts(void)
{
	REQUIRE(!unshare(CLONE_NEWNS) && !mkdir("point", 0700));
	TRACED(mount, NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
	EXPECT("dir_name: \"/\", flags: REC|PRIVATE");

	int context = (int)TRACED(fsopen, "tmpfs", 0);
	EXPECT("_fs_name: \"tmpfs\"");
	TRACED(fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
	EXPECT("fd: %s, cmd: CMD_CREATE", fd_text(context));

	int detached = (int)TRACED(fsmount, context, 0, MOUNT_ATTR_RDONLY);
	EXPECT("fs_fd: %s, attr_flags: RDONLY", fd_text(context));

	const char *source = fd_text(detached);
	TRACED(move_mount, detached, "", AT_FDCWD, "point", MOVE_MOUNT_F_EMPTY_PATH);
	EXPECT("from_dfd: %s, from_pathname: \"\", to_dfd: CWD, to_pathname: \"point\", flags: "
	       "F_EMPTY_PATH",
	       source);
	TRACED(umount2, "point", DETACH);
	EXPECT("name: \"point\", flags: DETACH");
	TRACED(acct, NULL);
	EXPECT("name: NULL");
}

int main(void)
{
	refused_old_calls();
	refused_new_calls();
	configuration();
	filesystem_types();
	status();
	option_list();
	listing();
	if (in_guest())
		real_mounts();
	return 0;
}
