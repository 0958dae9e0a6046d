#include <asm/termbits.h>
#include <linux/serial.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include "files.h"

/* In a register that the request ignores. */
enum {
	JUNK = 0x1234
};

static void attributes(int terminal)
{
	const char *shown =
		"c_iflag: ICRNL|IUTF8, c_oflag: NL0|CR2|TAB0|BS0|VT0|FF0|OPOST, c_cflag: "
		"B9600|CS8|CREAD, c_lflag: ISIG|ECHO, c_line: TTY, c_cc: { VINTR: 0x3, VMIN: 1";
	struct termios2 wanted = { ICRNL | IUTF8, OPOST | CR2, B9600 | CS8 | CREAD, ISIG | ECHO,
				   .c_cc = { [VINTR] = 3, [VMIN] = 1, [VSUSP] = 26 } },
			found;
	void *cut = at_page_end(&wanted, sizeof(struct termios) - 1);

	TRACED(ioctl, terminal, TCSETSW, at_page_end(&wanted, sizeof(struct termios)));
	EXPECT("fd: %s, cmd: TCSETSW, arg: { %s, VSUSP: 0x1a } }", fd_text(terminal), shown);
	TRACED(ioctl, terminal, TCGETS, &found);
	EXPECT("fd: %s, cmd: TCGETS, arg: { %s, VSUSP: 0x1a } }", fd_text(terminal), shown);
	TRACED(ioctl, terminal, TCGETS2, &found);
	EXPECT("fd: %s, cmd: TCGETS2, arg: { %s, VSUSP: 0x1a }, c_ispeed: 9600, c_ospeed: 9600 }",
	       fd_text(terminal), shown);
	TRACED(ioctl, terminal, TCGETA, &found);
	EXPECT("fd: %s, cmd: TCGETA, arg: { %s } }", fd_text(terminal), shown);
	TRACED(ioctl, terminal, TCSETS, cut);
	EXPECT("fd: %s, cmd: TCSETS, arg: %p", fd_text(terminal), cut);

	wanted =
		(struct termios2){ 1U << 31, .c_cflag = BOTHER | B300 << IBSHIFT, .c_ospeed = 123 };
	TRACED(ioctl, -1, TCSETS2, &wanted);
	EXPECT("fd: -1, cmd: TCSETS2, arg: { c_iflag: 0x80000000, c_oflag: "
	       "NL0|CR0|TAB0|BS0|VT0|FF0, c_cflag: BOTHER|IB300|CS5, c_line: TTY, c_ospeed: 123 }");
}

static int open_peer(int master)
{
	int locked = 0;
	unsigned number;

	TRACED(ioctl, master, TIOCSPTLCK, &locked);
	EXPECT("fd: %s, cmd: TIOCSPTLCK, arg: 0", fd_text(master));
	TRACED(ioctl, master, TIOCGPTN, &number);
	EXPECT("fd: %s, cmd: TIOCGPTN, arg: %u", fd_text(master), number);

	int terminal = (int)TRACED(ioctl, master, TIOCGPTPEER, O_RDWR | O_NOCTTY);
	EXPECT("fd: %s, cmd: TIOCGPTPEER, arg: RDWR|NOCTTY", fd_text(master));
	TRACED(ioctl, terminal, TIOCGDEV, &number);
	EXPECT("fd: %s, cmd: TIOCGDEV, arg: %u:%u", fd_text(terminal), major(number),
	       minor(number));
	return terminal;
}

static void control(int terminal)
{
	struct winsize size = { 24, 80, 0, 0 };
	int discipline, group = getpid();

	TRACED(ioctl, terminal, TIOCSWINSZ, &size);
	EXPECT("fd: %s, cmd: TIOCSWINSZ, arg: { ws_row: 24, ws_col: 80 }", fd_text(terminal));
	TRACED(ioctl, terminal, TIOCGWINSZ, &size);
	EXPECT("fd: %s, cmd: TIOCGWINSZ, arg: { ws_row: 24, ws_col: 80 }", fd_text(terminal));
	TRACED(ioctl, terminal, TCFLSH, TCIOFLUSH);
	EXPECT("fd: %s, cmd: TCFLSH, arg: IOFLUSH", fd_text(terminal));
	TRACED(ioctl, terminal, TCXONC, 9);
	EXPECT("fd: %s, cmd: TCXONC, arg: 9", fd_text(terminal));
	TRACED(ioctl, terminal, TIOCGETD, &discipline);
	EXPECT("fd: %s, cmd: TIOCGETD, arg: TTY", fd_text(terminal));
	TRACED(ioctl, terminal, TIOCEXCL, JUNK);
	EXPECT("fd: %s, cmd: TIOCEXCL", fd_text(terminal));
	TRACED(ioctl, -1, TIOCSPGRP, &group);
	EXPECT("fd: -1, cmd: TIOCSPGRP, arg: %s", own_pid_text());
	TRACED(ioctl, -1, TIOCSIG, SIGINT);
	EXPECT("fd: -1, cmd: TIOCSIG, arg: INT");
	TRACED(ioctl, -1, TIOCSTI, "xyz");
	EXPECT("fd: -1, cmd: TIOCSTI, arg: \"x\"");
}

static void serial_ports(void)
{
	struct serial_struct port = { PORT_16550A, .port = 0x3f8, .flags = ASYNC_SPD_CUST };
	struct serial_rs485 bus = { SER_RS485_ENABLED, .delay_rts_after_send = 5 };
	int lines = TIOCM_DTR | TIOCM_RTS;

	TRACED(ioctl, -1, TIOCMBIS, &lines);
	EXPECT("fd: -1, cmd: TIOCMBIS, arg: DTR|RTS");
	TRACED(ioctl, -1, TIOCSSERIAL, &port);
	EXPECT("fd: -1, cmd: TIOCSSERIAL, arg: { type: 16550A, line: 0, port: 0x3f8, flags: "
	       "SPD_CUST, io_type: PORT }");
	TRACED(ioctl, -1, TIOCSRS485, &bus);
	EXPECT("fd: -1, cmd: TIOCSRS485, arg: { flags: ENABLED, delay_rts_after_send: 5 }");
}

static void any_fd(void)
{
	int ends[2], number = 1;

	REQUIRE(!pipe(ends) && write(ends[1], "abc", 3) == 3);
	TRACED(ioctl, ends[0], FIONBIO, &number);
	EXPECT("fd: %s, cmd: FIONBIO, arg: 1", fd_text(ends[0]));
	TRACED(ioctl, ends[0], FIONREAD, &number);
	EXPECT("fd: %s, cmd: FIONREAD, arg: 3", fd_text(ends[0]));
	TRACED(ioctl, ends[0], FIOCLEX, JUNK);
	EXPECT("fd: %s, cmd: FIOCLEX", fd_text(ends[0]));
	TRACED(ioctl, ends[0], TIOCGPGRP, &number);
	EXPECT("fd: %s, cmd: TIOCGPGRP, arg: %p", fd_text(ends[0]), (void *)&number);
}

int main(void)
{
	int master = open("/dev/ptmx", O_RDWR | O_NOCTTY);

	REQUIRE(master >= 0);

	int terminal = open_peer(master);
	attributes(terminal);
	control(terminal);
	serial_ports();
	any_fd();
	return 0;
}
