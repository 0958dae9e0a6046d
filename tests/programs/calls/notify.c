#include <sys/fanotify.h>
#include <sys/inotify.h>

#include "files.h"

static void inotify(void)
{
#ifdef NR_inotify_init
	TRACED(inotify_init);
	EXPECT("%s", "");
#endif
	TRACED(inotify_init1, 1);
	EXPECT("flags: 0x1");

	int fd = (int)TRACED(inotify_init1, IN_NONBLOCK | IN_CLOEXEC);
	EXPECT("flags: NONBLOCK|CLOEXEC");
	long watch = TRACED(inotify_add_watch, fd, ".", IN_CREATE | IN_MOVE | IN_ONESHOT);
	EXPECT("fd: %s, pathname: \".\", mask: MOVED_FROM|MOVED_TO|CREATE|ONESHOT", fd_text(fd));
	TRACED(inotify_add_watch, -1, NULL, 0x1000);
	EXPECT("fd: -1, mask: 0x1000");
	TRACED(inotify_rm_watch, fd, watch);
	EXPECT("fd: %s, wd: %ld", fd_text(fd), watch);
}

static void fanotify(void)
{
	TRACED(fanotify_init, FAN_CLASS_CONTENT | 1U << 31, O_RDWR);
	EXPECT("flags: CLASS_CONTENT|0x80000000, event_f_flags: RDWR");

	int fd = (int)TRACED(fanotify_init, FAN_CLOEXEC | FAN_REPORT_FID, O_RDONLY);
	EXPECT("flags: CLASS_NOTIF|CLOEXEC|REPORT_FID, event_f_flags: RDONLY");
	TRACED(fanotify_mark, fd, FAN_MARK_ADD | FAN_MARK_ONLYDIR, WIDE(FAN_CREATE | FAN_ONDIR),
	       AT_FDCWD, ".");
	EXPECT("fanotify_fd: %s, flags: ADD|ONLYDIR, mask: CREATE|ONDIR, dfd: CWD, pathname: \".\"",
	       fd < 0 ? text("%d", fd) : fd_text(fd));
	TRACED(fanotify_mark, -1, FAN_MARK_FLUSH | FAN_MARK_MOUNT, WIDE(0x2000), FAN_NOFD, NULL);
	EXPECT("fanotify_fd: -1, flags: FLUSH|MOUNT, mask: 0x2000, dfd: NOFD");
}

int main(void)
{
	inotify();
	fanotify();
	return 0;
}
