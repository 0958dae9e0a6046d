/* A forked process that stays behind, to act when calltap has ended. */
#pragma once

/* The places to which it moves the only two fds that it keeps. */
enum {
	COMPANION_FIRST_FD,
	COMPANION_SECOND_FD
};

void become_companion(const char *name, int first_fd, int second_fd);
