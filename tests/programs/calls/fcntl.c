#include <signal.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/mman.h>

#include "files.h"

#ifdef NR_fcntl64
#define TRACED_FCNTL(...) TRACED(fcntl64, __VA_ARGS__)
/* With 64-bit offsets, the C library gives these names the numbers of F_SETLK64 and the like. */
#define LOCK_COMMAND(name) #name "64"
#else
#define TRACED_FCNTL(...) TRACED(fcntl, __VA_ARGS__)
#define LOCK_COMMAND(name) #name
#endif

enum {
	GETOWNER_UIDS = 17,
	DUPFD_QUERY = 1027,
	CREATED_QUERY = 1028,
	GETDELEG = 1039,
	SETDELEG = 1040,
};

/* In a register that the command ignores. */
enum {
	JUNK = 0x1234
};

static void descriptors(int fd)
{
	TRACED_FCNTL(fd, F_DUPFD, 0);
	EXPECT("fd: %s, cmd: DUPFD, arg: 0", fd_text(fd));
	TRACED_FCNTL(fd, F_DUPFD_CLOEXEC, 50);
	EXPECT("fd: %s, cmd: DUPFD_CLOEXEC, arg: 50", fd_text(fd));
	TRACED_FCNTL(fd, DUPFD_QUERY, 50);
	EXPECT("fd: %s, cmd: DUPFD_QUERY, arg: %s", fd_text(fd), fd_text(50));
	TRACED_FCNTL(fd, CREATED_QUERY, JUNK);
	EXPECT("fd: %s, cmd: CREATED_QUERY", fd_text(fd));
	TRACED_FCNTL(fd, F_SETFD, FD_CLOEXEC);
	EXPECT("fd: %s, cmd: SETFD, arg: CLOEXEC", fd_text(fd));
	TRACED_FCNTL(fd, F_GETFD, JUNK);
	EXPECT_RESULT("CLOEXEC", "fd: %s, cmd: GETFD", fd_text(fd));
	TRACED_FCNTL(fd, F_SETFL, O_NONBLOCK);
	EXPECT("fd: %s, cmd: SETFL, arg: RDONLY|NONBLOCK", fd_text(fd));
	TRACED_FCNTL(fd, F_GETFL, JUNK);
	EXPECT_RESULT("WRONLY|NONBLOCK", "fd: %s, cmd: GETFL", fd_text(fd));
	TRACED_FCNTL(fd, 999, JUNK);
	EXPECT("fd: %s, cmd: 999, arg: 0x1234", fd_text(fd));
}

static void record_locks(int file)
{
	const char *range = "l_whence: SET, l_start: 1, l_len: 2";
	struct flock lock = { F_WRLCK, SEEK_SET, 1, 2, JUNK };
	struct flock64 query = { F_RDLCK, SEEK_SET, 1, 2, 0 };
	void *cut = at_page_end(&lock, 4);

	TRACED_FCNTL(file, F_SETLKW, &lock);
	EXPECT("fd: %s, cmd: %s, arg: { l_type: WRLCK, %s }", fd_text(file), LOCK_COMMAND(SETLKW),
	       range);
	TRACED_FCNTL(file, F_GETLK, &lock);
	EXPECT("fd: %s, cmd: %s, arg: { l_type: WRLCK, %s } => { l_type: UNLCK, %s }",
	       fd_text(file), LOCK_COMMAND(GETLK), range, range);
	TRACED_FCNTL(file, F_OFD_SETLK, &query);
	EXPECT("fd: %s, cmd: OFD_SETLK, arg: { l_type: RDLCK, %s }", fd_text(file), range);
	TRACED_FCNTL(file, F_OFD_GETLK, &query);
	EXPECT("fd: %s, cmd: OFD_GETLK, arg: { l_type: RDLCK, %s } => { l_type: WRLCK, %s, l_pid: "
	       "%s }",
	       fd_text(file), range, range, own_pid_text());
	TRACED_FCNTL(file, F_SETLK, cut);
	EXPECT("fd: %s, cmd: %s, arg: %p", fd_text(file), LOCK_COMMAND(SETLK), cut);
}

static void whole_file_locks(int file)
{
	struct {
		uint32_t flags;
		uint16_t type, padding;
	} delegation = { 0, F_UNLCK, 0 };

	TRACED(flock, file, LOCK_EX | LOCK_NB);
	EXPECT("fd: %s, cmd: EX|NB", fd_text(file));
	TRACED(flock, file, 0x100);
	EXPECT("fd: %s, cmd: 0x100", fd_text(file));
	TRACED_FCNTL(file, F_SETLEASE, F_UNLCK);
	EXPECT("fd: %s, cmd: SETLEASE, arg: UNLCK", fd_text(file));
	TRACED_FCNTL(file, F_GETLEASE, JUNK);
	EXPECT_RESULT("UNLCK", "fd: %s, cmd: GETLEASE", fd_text(file));
	TRACED_FCNTL(file, SETDELEG, &delegation);
	EXPECT("fd: %s, cmd: SETDELEG, arg: { d_type: UNLCK }", fd_text(file));

	long result = TRACED_FCNTL(file, GETDELEG, &delegation);
	EXPECT("fd: %s, cmd: GETDELEG, arg: %s", fd_text(file),
	       result ? "{}" : "{ d_type: UNLCK }");
}

static void owners(int fd)
{
	struct f_owner_ex owner = { F_OWNER_TID, getpid() };
	uid_t ids[2];

	TRACED_FCNTL(fd, F_SETOWN, getpid());
	EXPECT("fd: %s, cmd: SETOWN, arg: %s", fd_text(fd), own_pid_text());
	TRACED_FCNTL(fd, F_GETOWN, JUNK);
	EXPECT("fd: %s, cmd: GETOWN", fd_text(fd));
	TRACED_FCNTL(fd, F_SETOWN_EX, &owner);
	EXPECT("fd: %s, cmd: SETOWN_EX, arg: { type: TID, pid: %s }", fd_text(fd), own_pid_text());
	TRACED_FCNTL(fd, F_GETOWN_EX, &owner);
	EXPECT("fd: %s, cmd: GETOWN_EX, arg: { type: TID, pid: %s }", fd_text(fd), own_pid_text());

	long result = TRACED_FCNTL(fd, GETOWNER_UIDS, ids);
	EXPECT("fd: %s, cmd: GETOWNER_UIDS, arg: %s", fd_text(fd),
	       output(result, ids, text("[%d, %d]", getuid(), geteuid())));
	TRACED_FCNTL(fd, F_SETSIG, SIGURG);
	EXPECT("fd: %s, cmd: SETSIG, arg: URG", fd_text(fd));
	TRACED_FCNTL(fd, F_GETSIG, JUNK);
	EXPECT_RESULT("URG", "fd: %s, cmd: GETSIG", fd_text(fd));
	TRACED_FCNTL(-1, F_NOTIFY, DN_CREATE | DN_MULTISHOT);
	EXPECT("fd: -1, cmd: NOTIFY, arg: CREATE|MULTISHOT");
}

static void properties(int pipe_end, int file)
{
	int sealed = memfd_create("sealed", MFD_ALLOW_SEALING);
	uint64_t hint = RWH_WRITE_LIFE_SHORT;

	TRACED_FCNTL(pipe_end, F_SETPIPE_SZ, 8192);
	EXPECT("fd: %s, cmd: SETPIPE_SZ, arg: 8192", fd_text(pipe_end));
	TRACED_FCNTL(pipe_end, F_GETPIPE_SZ, JUNK);
	EXPECT("fd: %s, cmd: GETPIPE_SZ", fd_text(pipe_end));
	TRACED_FCNTL(sealed, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW);
	EXPECT("fd: %s, cmd: ADD_SEALS, arg: SHRINK|GROW", fd_text(sealed));
	TRACED_FCNTL(sealed, F_GET_SEALS, JUNK);
	EXPECT_RESULT("SHRINK|GROW", "fd: %s, cmd: GET_SEALS", fd_text(sealed));
	TRACED_FCNTL(file, F_SET_RW_HINT, &hint);
	EXPECT("fd: %s, cmd: SET_RW_HINT, arg: SHORT", fd_text(file));
	TRACED_FCNTL(file, F_GET_RW_HINT, &hint);
	EXPECT("fd: %s, cmd: GET_RW_HINT, arg: SHORT", fd_text(file));
}

int main(void)
{
	int ends[2], file = create_file("file", "");

	REQUIRE(!pipe(ends));
	descriptors(ends[1]);
	record_locks(file);
	whole_file_locks(file);
	owners(ends[1]);
	properties(ends[1], file);
	return 0;
}
