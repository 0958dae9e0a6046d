#include <fcntl.h>

#include "expect.h"

int main(void)
{
	const char *arguments[] = { "a name that is longer than the string limit", "", NULL };
	const char *environment[] = { "A=1", "LONG=0123456789abcdef0123456789abcdef", NULL };
	void *nowhere = unmapped();

	TRACED(execve, "missing", arguments, environment);
	EXPECT("filename: \"missing\", argv: [\"%s\", \"\"], "
	       "envp: [\"A=1\", \"LONG=0123456789abcdef0123456789a\"...]",
	       arguments[0]);
	TRACED(execve, nowhere, nowhere, NULL);
	EXPECT("filename: %p, argv: %p", nowhere, nowhere);

	arguments[0] = nowhere;
	TRACED(execveat, AT_FDCWD, "missing", arguments, environment + 2, AT_SYMLINK_NOFOLLOW | 1);
	EXPECT("fd: CWD, filename: \"missing\", argv: [%p, \"\"], envp: [], "
	       "flags: SYMLINK_NOFOLLOW|0x1",
	       nowhere);
	return 0;
}
