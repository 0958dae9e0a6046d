#include "base/companion.h"

#include <sys/prctl.h>
#include <unistd.h>

void become_companion(const char *name, int first_fd, int second_fd)
{
	/* So that it outlives a kill of calltap's process group, or by calltap's name. */
	setsid();
	prctl(PR_SET_NAME, name);
	dup2(first_fd, COMPANION_FIRST_FD);
	dup2(second_fd, COMPANION_SECOND_FD);
	closefrom(COMPANION_SECOND_FD + 1);
}
