#include <linux/kvm.h>
#include <linux/sockios.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "files.h"

int main(void)
{
	int ends[2], at_mark;

	TRACED(ioctl, -1, KVM_CREATE_VM, 0);
	EXPECT("fd: -1, cmd: KVM_CREATE_VM");
	/* Its number has the size of a struct that differs between ABIs. */
	TRACED(ioctl, -1, VIDIOC_G_FMT, 0x1000);
	EXPECT("fd: -1, cmd: VIDIOC_G_FMT, arg: 0x1000");
	TRACED(ioctl, -1, _IO('A', 1), 0);
	EXPECT("fd: -1, cmd: AGPIOC_ACQUIRE or APM_IOC_STANDBY");
	TRACED(ioctl, -1, _IOWR(0xee, 0x77, char[24]), 0x1000);
	EXPECT("fd: -1, cmd: _IOC(_IOC_READ|_IOC_WRITE, 0xee, 0x77, 0x18), arg: 0x1000");
	/* A C library whose request is an int extends its sign. */
	TRACED(ioctl, -1, (int)VIDIOC_QUERYCAP, 0);
	EXPECT("fd: -1, cmd: VIDIOC_QUERYCAP");

	REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	long result = TRACED(ioctl, ends[0], SIOCATMARK, &at_mark);
	EXPECT("fd: %s, cmd: SIOCATMARK, arg: %s", fd_text(ends[0]), output(result, &at_mark, "0"));
	return 0;
}
