#include <linux/dqblk_xfs.h>
#include <linux/quota.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "files.h"

#define COMMAND(command, kind) QCMD((unsigned)(command), kind)

/* In a register that the command ignores. */
enum {
	JUNK = 0x1234
};

static struct if_dqblk limits = { .dqb_bhardlimit = 8,
				  .dqb_isoftlimit = 2,
				  .dqb_valid = QIF_LIMITS };

/* The device does not exist, so nothing changes. */
static void generic_commands(void)
{
	struct if_dqinfo info = { .dqi_bgrace = 60, .dqi_valid = IIF_BGRACE };
	void *cut = at_page_end(&limits, 8);

	TRACED(quotactl, COMMAND(Q_QUOTAON, USRQUOTA), "absent", QFMT_VFS_V1, "aquota.user");
	EXPECT("cmd: QCMD(Q_QUOTAON, USRQUOTA), special: \"absent\", id: VFS_V1, addr: "
	       "\"aquota.user\"");
	TRACED(quotactl, COMMAND(Q_QUOTAOFF, GRPQUOTA), "absent", JUNK, JUNK);
	EXPECT("cmd: QCMD(Q_QUOTAOFF, GRPQUOTA), special: \"absent\"");
	TRACED(quotactl, COMMAND(Q_SETQUOTA, PRJQUOTA), "absent", 0, &limits);
	EXPECT("cmd: QCMD(Q_SETQUOTA, PRJQUOTA), special: \"absent\", id: 0, addr: { "
	       "dqb_bhardlimit: 8, dqb_isoftlimit: 2, dqb_valid: BLIMITS|ILIMITS }");
	TRACED(quotactl_fd, -1, COMMAND(Q_SETQUOTA, USRQUOTA), 5, cut);
	EXPECT("fd: -1, cmd: QCMD(Q_SETQUOTA, USRQUOTA), id: 5, addr: %p", cut);
	TRACED(quotactl_fd, -1, COMMAND(Q_SETINFO, USRQUOTA), JUNK, &info);
	EXPECT("fd: -1, cmd: QCMD(Q_SETINFO, USRQUOTA), addr: { dqi_bgrace: 60, dqi_valid: BGRACE "
	       "}");
	TRACED(quotactl_fd, -1, COMMAND(Q_GETINFO, USRQUOTA), JUNK, &info);
	EXPECT("fd: -1, cmd: QCMD(Q_GETINFO, USRQUOTA), addr: %p", (void *)&info);
	TRACED(quotactl_fd, -1, COMMAND(0x77, 9), 1, JUNK);
	EXPECT("fd: -1, cmd: QCMD(0x77, 0x9), id: 1, addr: 0x1234");
}

static void xfs_commands(void)
{
	struct fs_disk_quota quota = { 1, FS_USER_QUOTA, FS_DQ_RTBHARD, 7, .d_rtb_hardlimit = 9 };
	struct fs_quota_statv state = { FS_QSTATV_VERSION1, .qs_incoredqs = JUNK };
	unsigned flags = FS_QUOTA_UDQ_ACCT | FS_QUOTA_UDQ_ENFD;

	TRACED(quotactl_fd, -1, COMMAND(Q_XQUOTAON, USRQUOTA), JUNK, &flags);
	EXPECT("fd: -1, cmd: QCMD(Q_XQUOTAON, USRQUOTA), addr: UDQ_ACCT|UDQ_ENFD");
	TRACED(quotactl_fd, -1, COMMAND(Q_XSETQLIM, USRQUOTA), 7, &quota);
	EXPECT("fd: -1, cmd: QCMD(Q_XSETQLIM, USRQUOTA), id: 7, addr: { d_version: 1, d_flags: "
	       "USER_QUOTA, d_fieldmask: RTBHARD, d_id: 7, d_rtb_hardlimit: 9 }");
	TRACED(quotactl_fd, -1, COMMAND(Q_XGETQSTATV, USRQUOTA), JUNK, &state);
	EXPECT("fd: -1, cmd: QCMD(Q_XGETQSTATV, USRQUOTA), addr: { qs_version: 1 }");
}

static void real_quotas(void)
{
	struct if_nextdqblk found;
	unsigned format;

	REQUIRE(!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	/* tmpfs has quotas from Linux 6.6, if they are built in. */
	if (mkdir("point", 0700) || mount("tmpfs", "point", "tmpfs", 0, "usrquota"))
		return;

	int fd = open("point", O_RDONLY);
	TRACED(quotactl_fd, fd, COMMAND(Q_GETFMT, USRQUOTA), JUNK, &format);
	EXPECT("fd: %s, cmd: QCMD(Q_GETFMT, USRQUOTA), addr: SHMEM", fd_text(fd));
	REQUIRE(!syscall(NR_quotactl_fd, fd, COMMAND(Q_SETQUOTA, USRQUOTA), 7, &limits));
	TRACED(quotactl_fd, fd, COMMAND(Q_GETNEXTQUOTA, USRQUOTA), 1, &found);
	EXPECT("fd: %s, cmd: QCMD(Q_GETNEXTQUOTA, USRQUOTA), id: 1, addr: { dqb_bhardlimit: 8, "
	       "dqb_isoftlimit: 2, dqb_valid: BLIMITS|SPACE|ILIMITS|INODES|BTIME|ITIME, dqb_id: 7 "
	       "}",
	       fd_text(fd));
}

int main(void)
{
	generic_commands();
	xfs_commands();
	if (in_guest())
		real_quotas();
	return 0;
}
