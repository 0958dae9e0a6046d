/* A greeting before each openat: calltap -e openat,examples/hello.c cat /etc/hostname */
#include <stdio.h>

int syscall_enter(openat)(void *args)
{
	puts("Hello, world\n");
	return 0;
}

license(GPL);
