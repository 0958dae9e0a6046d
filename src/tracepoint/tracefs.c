#include "tracepoint/tracefs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

/* The mount is in no namespace, and goes with the last fd that is open on it. */
static int mount_privately(void)
{
	AUTO_CLOSE int context = fsopen("tracefs", FSOPEN_CLOEXEC);

	if (context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;

	AUTO_CLOSE int root = fsmount(context, FSMOUNT_CLOEXEC, 0);
	return root < 0 ? -1 : openat(root, "events", O_PATH | O_CLOEXEC);
}

struct error *tracefs_open(int *events)
{
	*events = open("/sys/kernel/tracing/events", O_PATH | O_CLOEXEC);
	if (*events < 0 && errno == ENOENT)
		*events = mount_privately();
	if (*events >= 0)
		return NULL;
	return failure("cannot read the kernel's tracepoints from tracefs: %m; %s",
		       geteuid() ? "run it again with sudo"
				 : "try: mount -t tracefs none /sys/kernel/tracing");
}

/* Those under `ftrace` are the function tracer's own records, which no program can be put on. */
static int is_event_directory(const struct dirent *entry)
{
	return entry->d_type == DT_DIR && entry->d_name[0] != '.' &&
	       strcmp(entry->d_name, "ftrace") != 0;
}

static void list_system(int events, const char *system, const char *glob, struct arena *arena,
			struct buffer *names)
{
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandirat(events, system, &entries, is_event_directory, alphasort);

	for (int i = 0; i < count; free(entries[i++])) {
		AUTO_FREE char *name = format_string("%s:%s", system, entries[i]->d_name);

		if (!fnmatch(glob, name, 0)) {
			const char *kept = arena_copy(arena, name, strlen(name) + 1);

			BUFFER_PUSH(names, kept);
		}
	}
}

void tracefs_list(int events, const char *glob, struct arena *arena, struct buffer *names)
{
	const char *colon = strchr(glob, ':');
	AUTO_FREE char *systems = colon ? format_string("%.*s", (int)(colon - glob), glob) : NULL;
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandirat(events, ".", &entries, is_event_directory, alphasort);

	for (int i = 0; i < count; free(entries[i++]))
		if (!systems || !fnmatch(systems, entries[i]->d_name, 0))
			list_system(events, entries[i]->d_name, glob, arena, names);
}

struct error *tracefs_read(int events, const char *name, const char *file, char **text)
{
	int system = (int)strcspn(name, ":");

	*text = read_file_at(events, "%.*s/%s/%s", system, name, name + system + 1, file);
	return *text ? NULL
		     : failure("cannot read the tracepoint %s from tracefs: %m (see: calltap "
			       "doctor)",
			       name);
}

struct error *find_tracepoint(const char *name, uint64_t *id)
{
	AUTO_CLOSE int events = -1;
	AUTO_FREE char *digits = NULL;

	TRY(tracefs_open(&events));
	TRY(tracefs_read(events, name, "id", &digits));
	*id = strtoull(digits, NULL, 10);
	return NULL;
}
