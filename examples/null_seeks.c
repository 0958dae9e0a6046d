/* Seeks to even offsets on a read-only /dev/null: calltap -e examples/null_seeks.c COMMAND */
#include <calltap.h>

enum {
	FMODE_WRITE = 2
};

SEC("func=null_lseek file->f_mode offset orig")
int on_seek(void *ctx, int err, unsigned long f_mode, unsigned long offset, unsigned long orig)
{
	return !err && !(f_mode & FMODE_WRITE) && offset % 2 == 0;
}

license(GPL);
