/* Filters on the functions of `seeker`, which is in the working directory. */
#include <calltap.h>

SEC("exec=./seeker;func=seek file->f_mode offset orig")
int on_seek(void *ctx, int err, unsigned long f_mode, unsigned long offset, unsigned long orig)
{
	if (err)
		puts("unreadable");
	else
		printf("%lx %lu %lu", f_mode, offset, orig);
	return !err && !(f_mode & 2) && offset % 2 == 0;
}

long seen[3];

SEC("exec=./seeker;narrow=seek file->bias file->step file->level")
int on_narrow(void *ctx, int err, long bias, long step, long level)
{
	if (!err) {
		seen[0] = bias;
		seen[1] = step;
		seen[2] = level;
	}
	return 0;
}

SEC("exec=./seeker;inlined=inlined_seek offset")
int on_inlined(void *ctx, int err, long offset)
{
	printf("%ld %ld %ld at %ld", seen[0], seen[1], seen[2], err ? -1 : offset);
	return 0;
}

license(GPL);
