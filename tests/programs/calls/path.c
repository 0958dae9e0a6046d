#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "files.h"

static void permissions(int here)
{
	TRACED(faccessat, here, "file", R_OK | W_OK);
	EXPECT("dfd: %s, filename: \"file\", mode: R|W", fd_text(here));
	TRACED(faccessat2, AT_FDCWD, "absent", F_OK, AT_EACCESS | AT_SYMLINK_NOFOLLOW);
	EXPECT("dfd: CWD, filename: \"absent\", mode: F, flags: SYMLINK_NOFOLLOW|EACCESS");
	TRACED(faccessat2, -1, NULL, X_OK | 8, 1);
	EXPECT("dfd: -1, mode: X|0x8, flags: 0x1");
}

static void links(void)
{
	const char *target = "a/target/that/is/longer/than/the/string/limit";
	char buffer[64];

	TRACED(symlinkat, target, AT_FDCWD, "soft");
	EXPECT("oldname: \"%s\", newdfd: CWD, newname: \"soft\"", target);
	TRACED(readlinkat, AT_FDCWD, "soft", buffer, sizeof(buffer));
	EXPECT("dfd: CWD, pathname: \"soft\", buf: \"%s\", bufsiz: 64", target);
	TRACED(readlinkat, AT_FDCWD, "soft", buffer, -1);
	EXPECT("dfd: CWD, pathname: \"soft\", buf: %p, bufsiz: -1", (void *)buffer);
	TRACED(linkat, AT_FDCWD, "file", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW);
	EXPECT("olddfd: CWD, oldname: \"file\", newdfd: CWD, newname: \"hard\", flags: "
	       "SYMLINK_FOLLOW");
	TRACED(renameat, AT_FDCWD, "hard", AT_FDCWD, "moved");
	EXPECT("olddfd: CWD, oldname: \"hard\", newdfd: CWD, newname: \"moved\"");
	TRACED(renameat2, AT_FDCWD, "moved", -1, "soft", RENAME_NOREPLACE | 0x10);
	EXPECT("olddfd: CWD, oldname: \"moved\", newdfd: -1, newname: \"soft\", flags: "
	       "NOREPLACE|0x10");
	TRACED(unlinkat, AT_FDCWD, "moved", AT_REMOVEDIR);
	EXPECT("dfd: CWD, pathname: \"moved\", flag: REMOVEDIR");
}

static void nodes(void)
{
	TRACED(mkdirat, AT_FDCWD, "directory", 01750);
	EXPECT("dfd: CWD, pathname: \"directory\", mode: 01750");
	TRACED(mknodat, AT_FDCWD, "fifo", S_IFIFO | S_ISGID | 0600, 77);
	EXPECT("dfd: CWD, filename: \"fifo\", mode: IFIFO|ISGID|0600");
	TRACED(mknodat, AT_FDCWD, "absent/device", S_IFCHR | 0600, makedev(1, 300));
	EXPECT("dfd: CWD, filename: \"absent/device\", mode: IFCHR|0600, dev: 1:300");
}

static void without_directory_fds(void)
{
#ifdef NR_link
	void *nowhere = unmapped();
	char buffer[3];

	TRACED(access, "file", R_OK);
	EXPECT("filename: \"file\", mode: R");
	TRACED(link, "file", nowhere);
	EXPECT("oldname: \"file\", newname: %p", nowhere);
	TRACED(symlink, "file", "one");
	EXPECT("oldname: \"file\", newname: \"one\"");
	TRACED(readlink, "one", buffer, sizeof(buffer));
	EXPECT("path: \"one\", buf: \"fil\", bufsiz: 3");
	TRACED(rename, "one", "two");
	EXPECT("oldname: \"one\", newname: \"two\"");
	TRACED(unlink, "two");
	EXPECT("pathname: \"two\"");
	TRACED(mkdir, "three", 0);
	EXPECT("pathname: \"three\", mode: 0");
	TRACED(rmdir, "three");
	EXPECT("pathname: \"three\"");
	TRACED(mknod, "absent/disk", S_IFBLK, makedev(8, 1));
	EXPECT("filename: \"absent/disk\", mode: IFBLK, dev: 8:1");
#endif
}

static void working_directory(int here)
{
	char buffer[PATH_MAX];

	TRACED(getcwd, buffer, sizeof(buffer));
	EXPECT("buf: \"%s\", size: 4096", buffer);
	TRACED(getcwd, buffer, 1);
	EXPECT("buf: %p, size: 1", (void *)buffer);
	TRACED(chdir, "directory");
	EXPECT("filename: \"directory\"");
	TRACED(fchdir, here);
	EXPECT("fd: %s", fd_text(here));
	TRACED(chroot, "absent");
	EXPECT("filename: \"absent\"");
	TRACED(fchroot, -10004, 1);
	EXPECT("fd: FAILFS_ROOT, flags: 0x1");
}

static const char *entry_text(const struct dirent64 *entry)
{
	return text("{ d_ino: %llu%s, d_reclen: %u, d_type: DIR, d_name: \"%s\" }",
		    (unsigned long long)entry->d_ino,
		    unless_zero("d_off", (unsigned long long)entry->d_off), entry->d_reclen,
		    entry->d_name);
}

static void entries(void)
{
	int directory = open("directory", O_RDONLY);
	struct dirent64 buffer[2];

	REQUIRE(TRACED(getdents64, directory, buffer, 100) == 48);
	EXPECT("fd: %s, dirent: [%s, %s], count: 100", fd_text(directory), entry_text(buffer),
	       entry_text((void *)((char *)buffer + buffer->d_reclen)));
	TRACED(getdents64, directory, buffer, 100);
	EXPECT("fd: %s, dirent: [], count: 100", fd_text(directory));
	TRACED(getdents64, -1, buffer, 100);
	EXPECT("fd: -1, dirent: %p, count: 100", (void *)buffer);
}

static void old_entries(void)
{
#ifdef NR_getdents
	int directory = open("directory", O_RDONLY);
	struct {
		unsigned long inode, offset;
		unsigned short length;
		char name[6];
	} entry;

	REQUIRE(TRACED(getdents, directory, &entry, sizeof(entry)) > 0);
	EXPECT("fd: %s, dirent: [{ d_ino: %lu%s, d_reclen: %u, d_name: \"%s\", d_type: DIR }], "
	       "count: %zu",
	       fd_text(directory), entry.inode, unless_zero("d_off", entry.offset), entry.length,
	       entry.name, sizeof(entry));
#ifdef __i386__
	REQUIRE(TRACED(readdir, directory, &entry, 1) == 1);
	EXPECT("fd: %s, dirent: { d_ino: %lu%s, d_namlen: %u, d_name: \"%s\" }, count: 1",
	       fd_text(directory), entry.inode, unless_zero("d_offset", entry.offset), entry.length,
	       entry.name);
	TRACED(readdir, directory, &entry, 1);
	EXPECT("fd: %s, dirent: %p, count: 1", fd_text(directory), (void *)&entry);
#endif
#endif
}

int main(void)
{
	int here = open(".", O_RDONLY);

	create_file("file", "");
	permissions(here);
	links();
	nodes();
	without_directory_fds();
	working_directory(here);
	entries();
	old_entries();
	return 0;
}
