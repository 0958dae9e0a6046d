#include <stdint.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "files.h"

struct xattr_args {
	uint64_t value;
	uint32_t size, flags;
};

struct file_attr {
	uint64_t xflags;
	uint32_t extsize, nextents, projid, cowextsize;
};

static void modes(int file)
{
	umask(022);
	TRACED(umask, 0);
	EXPECT_RESULT("022", "mask: 0");
	TRACED(fchmod, file, 04600);
	EXPECT("fd: %s, mode: 04600", fd_text(file));
	TRACED(fchmodat, AT_FDCWD, "absent", 0);
	EXPECT("dfd: CWD, filename: \"absent\", mode: 0");
	TRACED(fchmodat2, AT_FDCWD, "file", 0600, AT_SYMLINK_NOFOLLOW | 1);
	EXPECT("dfd: CWD, filename: \"file\", mode: 0600, flags: SYMLINK_NOFOLLOW|0x1");
#ifdef NR_chmod
	TRACED(chmod, "file", 0644);
	EXPECT("filename: \"file\", mode: 0644");
#endif
}

static void owners(int file)
{
	const char *unchanged = sizeof(long) == 4 ? "65535" : "-1";

	TRACED(fchown, file, 0, -1);
	EXPECT("fd: %s, user: 0, group: %s", fd_text(file), unchanged);
	TRACED(fchownat, file, "", -1, 0, AT_EMPTY_PATH);
	EXPECT("dfd: %s, filename: \"\", user: -1, group: 0, flag: EMPTY_PATH", fd_text(file));
#ifdef NR_chown
	TRACED(chown, "absent", 1, 2);
	EXPECT("filename: \"absent\", user: 1, group: 2");
	TRACED(lchown, NULL, 3, 4);
	EXPECT("user: 3, group: 4");
#endif
}

static void times(int file)
{
	long pairs[] = { 1, 2, 3, 4 }, special[] = { 0, UTIME_NOW, 0, UTIME_OMIT };

	TRACED(utimensat, AT_FDCWD, "file", pairs, AT_SYMLINK_NOFOLLOW);
	EXPECT("dfd: CWD, filename: \"file\", utimes: [{ tv_sec: 1, tv_nsec: 2 }, { tv_sec: 3, "
	       "tv_nsec: 4 }], flags: SYMLINK_NOFOLLOW");
	TRACED(utimensat, file, NULL, special, 0);
	EXPECT("dfd: %s, utimes: [{ tv_sec: 0, tv_nsec: NOW }, { tv_sec: 0, tv_nsec: OMIT }]",
	       fd_text(file));
	TRACED(utimensat, -1, NULL, at_page_end(pairs, sizeof(pairs) / 2), 0);
	EXPECT("dfd: -1, utimes: [{ tv_sec: 1, tv_nsec: 2 }, ...]");
#ifdef NR_utime
	TRACED(utime, "file", pairs);
	EXPECT("filename: \"file\", times: { actime: 1, modtime: 2 }");
	TRACED(utimes, "file", pairs);
	EXPECT("filename: \"file\", utimes: [{ tv_sec: 1, tv_usec: 2 }, { tv_sec: 3, tv_usec: 4 "
	       "}]");
	TRACED(futimesat, AT_FDCWD, "file", NULL);
	EXPECT("dfd: CWD, filename: \"file\"");
#endif
}

static void setting_xattrs(int file)
{
	void *nowhere = unmapped();
	struct xattr_args args = { (uintptr_t) "v\0w", 3, XATTR_REPLACE };

	TRACED(setxattr, "file", "user.a", "v\0w", 3, XATTR_CREATE);
	EXPECT("pathname: \"file\", name: \"user.a\", value: \"v\\0w\", size: 3, flags: CREATE");
	TRACED(lsetxattr, "file", "user.a", nowhere, 3, 0);
	EXPECT("pathname: \"file\", name: \"user.a\", value: %p, size: 3", nowhere);
	TRACED(fsetxattr, file, "user.a", "", 0, 0x10);
	EXPECT("fd: %s, name: \"user.a\", value: \"\", flags: 0x10", fd_text(file));
	TRACED(setxattrat, AT_FDCWD, "file", 0, "user.a", &args, sizeof(args));
	EXPECT("dfd: CWD, pathname: \"file\", name: \"user.a\", uargs: { value: \"v\\0w\", size: "
	       "3, flags: REPLACE }, usize: 16");
	TRACED(setxattrat, AT_FDCWD, "file", 0, "user.a", nowhere, sizeof(args));
	EXPECT("dfd: CWD, pathname: \"file\", name: \"user.a\", uargs: %p, usize: 16", nowhere);
}

static void getting_xattrs(int file)
{
	char value[8];
	struct xattr_args args = { (uintptr_t)value, sizeof(value), 0 };

	long result = TRACED(getxattr, "file", "user.a", value, sizeof(value));
	EXPECT("pathname: \"file\", name: \"user.a\", value: %s, size: 8",
	       output(result, value, "\"v\\0w\""));
	TRACED(lgetxattr, "file", "user.a", value, 0);
	EXPECT("pathname: \"file\", name: \"user.a\", value: %p", (void *)value);
	TRACED(fgetxattr, file, "user.a", value, 1);
	EXPECT("fd: %s, name: \"user.a\", value: %p, size: 1", fd_text(file), (void *)value);
	result = TRACED(getxattrat, AT_FDCWD, "file", 0, "user.a", &args, sizeof(args));
	EXPECT("dfd: CWD, pathname: \"file\", name: \"user.a\", uargs: { value: %s, size: 8 }, "
	       "usize: 16",
	       output(result, value, "\"v\\0w\""));
}

/* A security module may add a name of its own. */
static const char *names_text(long result, const char *names)
{
	return output(result, names, result == sizeof("user.a") ? "\"user.a\\0\"" : "\"<*>\"");
}

static void listing_xattrs(int file)
{
	char names[256];

	long result = TRACED(listxattr, "file", names, sizeof(names));
	EXPECT("pathname: \"file\", list: %s, size: 256", names_text(result, names));
	TRACED(llistxattr, "file", names, 0);
	EXPECT("pathname: \"file\", list: %p", (void *)names);
	TRACED(flistxattr, file, NULL, 0);
	EXPECT("fd: %s", fd_text(file));
	result = TRACED(listxattrat, AT_FDCWD, "file", 0, names, sizeof(names));
	EXPECT("dfd: CWD, pathname: \"file\", list: %s, size: 256", names_text(result, names));
}

static void removing_xattrs(int file)
{
	TRACED(removexattr, "file", "user.a");
	EXPECT("pathname: \"file\", name: \"user.a\"");
	TRACED(lremovexattr, "file", NULL);
	EXPECT("pathname: \"file\"");
	TRACED(fremovexattr, file, "user.a");
	EXPECT("fd: %s, name: \"user.a\"", fd_text(file));
	TRACED(removexattrat, file, "", AT_EMPTY_PATH, "user.a");
	EXPECT("dfd: %s, pathname: \"\", at_flags: EMPTY_PATH, name: \"user.a\"", fd_text(file));
}

static void inode_attributes(void)
{
	struct file_attr wanted = { 0x80, .nextents = 9 }, odd = { 0x14, 1, 2, 3, 4 }, found;

	bool is_set = !TRACED(file_setattr, AT_FDCWD, "file", &wanted, sizeof(wanted), 0);
	EXPECT("dfd: CWD, filename: \"file\", ufattr: { fa_xflags: NODUMP }, usize: 24");
	long result = TRACED(file_getattr, AT_FDCWD, "file", &found, sizeof(found), 0);
	EXPECT("dfd: CWD, filename: \"file\", ufattr: %s, usize: 24",
	       output(result, &found,
		      is_set && found.xflags == 0x80 ? "{ fa_xflags: NODUMP }" : "{<*>}"));
	TRACED(file_setattr, -1, "file", &odd, 20, AT_SYMLINK_NOFOLLOW);
	EXPECT("dfd: -1, filename: \"file\", ufattr: { fa_xflags: APPEND|0x4, fa_extsize: 1, "
	       "fa_projid: 3 }, usize: 20, at_flags: SYMLINK_NOFOLLOW");
}

int main(void)
{
	int file = create_file("file", "");

	modes(file);
	owners(file);
	times(file);
	setting_xattrs(file);
	getting_xattrs(file);
	listing_xattrs(file);
	removing_xattrs(file);
	inode_attributes();
	return 0;
}
