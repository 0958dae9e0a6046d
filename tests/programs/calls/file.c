#include <linux/close_range.h>
#include <linux/memfd.h>
#include <linux/openat2.h>

#include "files.h"

static void opening(void)
{
	void *nowhere = unmapped();

	TRACED(openat, AT_FDCWD, "new", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
	EXPECT("dfd: CWD, filename: \"new\", flags: WRONLY|CREAT|EXCL|CLOEXEC, mode: 0640");
	TRACED(openat, AT_FDCWD, ".", O_RDWR | O_TMPFILE, 0);
	EXPECT("dfd: CWD, filename: \".\", flags: RDWR|TMPFILE, mode: 0");
	TRACED(openat, -1, "new", O_SYNC | O_NOFOLLOW | 1 << 26 | 1 << 30, 0);
	EXPECT("dfd: -1, filename: \"new\", flags: RDONLY|SYNC|NOFOLLOW|EMPTYPATH|0x40000000");
	TRACED(openat, AT_FDCWD, nowhere, O_DIRECTORY, 0);
	EXPECT("dfd: CWD, filename: %p, flags: RDONLY|DIRECTORY", nowhere);
#ifdef NR_open
	TRACED(open, "new", O_RDONLY, 0);
	EXPECT("filename: \"new\", flags: RDONLY");
	TRACED(creat, "created", 0600);
	EXPECT("pathname: \"created\", mode: 0600");
#endif
}

static void opening_with_a_struct(void)
{
	struct open_how how = { O_RDWR | O_CREAT, 0600, RESOLVE_BENEATH | RESOLVE_NO_XDEV };
	const char *start = "dfd: CWD, filename: \"new\", how:";

	TRACED(openat2, AT_FDCWD, "new", at_page_end(&how, sizeof(how)), sizeof(how));
	EXPECT("%s { flags: RDWR|CREAT, mode: 0600, resolve: NO_XDEV|BENEATH }, usize: 24", start);
	TRACED(openat2, AT_FDCWD, "new", &how, 9);
	EXPECT("%s { flags: RDWR|CREAT }, usize: 9", start);

	void *cut = at_page_end(&how, 16);
	TRACED(openat2, AT_FDCWD, "new", cut, sizeof(how));
	EXPECT("%s %p, usize: 24", start, cut);

	how = (struct open_how){ .flags = 3ULL << 32 };
	TRACED(openat2, AT_FDCWD, "new", &how, sizeof(how));
	EXPECT("%s { flags: RDONLY|REGULAR|0x200000000 }, usize: 24", start);
}

static void handles(void)
{
	struct {
		unsigned size;
		int type;
		char bytes[128];
	} handle = { .size = sizeof(handle.bytes) };
	int mount_id;

	if (TRACED(name_to_handle_at, AT_FDCWD, "new", &handle, &mount_id, AT_SYMLINK_FOLLOW) < 0)
		EXPECT("dfd: CWD, name: \"new\", handle: { handle_bytes: 128 }, mnt_id: %p, flag: "
		       "SYMLINK_FOLLOW",
		       (void *)&mount_id);
	else
		EXPECT("dfd: CWD, name: \"new\", handle: { handle_bytes: 128 } => { handle_bytes: "
		       "%u, handle_type: %d, f_handle: \"<*> }, mnt_id: %d, flag: SYMLINK_FOLLOW",
		       handle.size, handle.type, mount_id);

	handle = (typeof(handle)){ 0 };
	TRACED(name_to_handle_at, AT_FDCWD, "new", &handle, &mount_id, 0);
	EXPECT("dfd: CWD, name: \"new\", handle: { handle_bytes: 0 }%s, mnt_id: %p",
	       handle.size ? text(" => { handle_bytes: %u }", handle.size) : "", (void *)&mount_id);

	handle = (typeof(handle)){ 3, 1, "abcdef" };
	TRACED(name_to_handle_at, AT_FDCWD, "absent", &handle, NULL, 0x11);
	EXPECT("dfd: CWD, name: \"absent\", handle: { handle_bytes: 3 }, flag: "
	       "HANDLE_MNT_ID_UNIQUE|0x10");
	TRACED(open_by_handle_at, -1, &handle, O_PATH);
	EXPECT("mountdirfd: -1, handle: { handle_bytes: 3, handle_type: 1, f_handle: \"abc\" }, "
	       "flags: RDONLY|PATH");
	TRACED(open_by_handle_at, -10002, NULL, O_RDONLY);
	EXPECT("mountdirfd: PIDFS_ROOT, flags: RDONLY");
}

static void memory_files(void)
{
	TRACED(memfd_create, "name", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	EXPECT("uname: \"name\", flags: CLOEXEC|ALLOW_SEALING");
	TRACED(memfd_create, NULL, MFD_HUGETLB | MFD_HUGE_2MB | 0x100);
	EXPECT("flags: HUGETLB|HUGE_2MB|0x100");
#ifdef NR_memfd_secret
	TRACED(memfd_secret, O_CLOEXEC | 1);
	EXPECT("flags: CLOEXEC|0x1");
#endif
}

static void pipes(void)
{
	void *nowhere = unmapped();
	int ends[2];

	TRACED(pipe2, ends, O_NONBLOCK | O_CLOEXEC);
	EXPECT("fildes: [%s, %s], flags: NONBLOCK|CLOEXEC", fd_text(ends[0]), fd_text(ends[1]));
	TRACED(pipe2, ends, 1);
	EXPECT("fildes: %p, flags: 0x1", (void *)ends);
	TRACED(pipe2, nowhere, 0);
	EXPECT("fildes: %p", nowhere);
#ifdef NR_pipe
	TRACED(pipe, ends);
	EXPECT("fildes: [%s, %s]", fd_text(ends[0]), fd_text(ends[1]));
#endif
}

static void duplicates(void)
{
	int file = create_file("original", "");

	TRACED(dup, file);
	EXPECT("fildes: %s", fd_text(file));
	TRACED(dup3, file, 100, O_CLOEXEC);
	EXPECT("oldfd: %s, newfd: 100, flags: CLOEXEC", fd_text(file));
#ifdef NR_dup2
	TRACED(dup2, file, 100);
	EXPECT("oldfd: %s, newfd: %s", fd_text(file), fd_text(100));
#endif

	const char *closed = fd_text(100);
	TRACED(close, 100);
	EXPECT("fd: %s", closed);
	TRACED(close, 100);
	EXPECT("fd: 100");
	TRACED(close_range, 100, ~0U, CLOSE_RANGE_CLOEXEC);
	EXPECT("fd: 100, max_fd: 4294967295, flags: CLOEXEC");
	TRACED(close_range, 0, 0, 0x100);
	EXPECT("fd: 0, max_fd: 0, flags: 0x100");
}

int main(void)
{
	opening();
	opening_with_a_struct();
	handles();
	memory_files();
	pipes();
	duplicates();
	return 0;
}
