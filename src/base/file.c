#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

char *read_file_at(int directory, const char *path_format, ...)
{
	va_list arguments;

	va_start(arguments, path_format);
	AUTO_FREE char *path = format_string_v(path_format, arguments);
	va_end(arguments);

	int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *text = NULL;
	size_t capacity = 0;

	if (!file)
		return NULL;
	if (getdelim(&text, &capacity, '\0', file) < 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

bool read_whole_file(int directory, const char *path, struct buffer *contents)
{
	enum {
		PIECE = 64 << 10
	};
	AUTO_CLOSE int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
	ssize_t size = -1;

	while (fd >= 0 && (size = read(fd, buffer_reserve(contents, PIECE), PIECE)) > 0)
		contents->size += (size_t)size;
	return !size;
}

/* Returns 0, or why the file cannot be run. */
static int check_executable(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return errno;
	if (S_ISDIR(status.st_mode))
		return EISDIR;
	return eaccess(path, X_OK) ? errno : 0;
}

int find_executable(const char *name, char **path)
{
	int cause = ENOENT;

	if (strchr(name, '/') || !*name) {
		*path = format_string("%s", name);
		return check_executable(name);
	}
	for (const char *entry = getenv("PATH") ?: "/bin:/usr/bin";; entry++) {
		int length = (int)strcspn(entry, ":");

		*path = format_string("%.*s/%s", length ?: 1, length ? entry : ".", name);

		int problem = check_executable(*path);
		if (!problem)
			return 0;
		if (problem == EACCES && !access(*path, F_OK))
			cause = EACCES;
		free(*path);
		*path = NULL;
		entry += length;
		if (!*entry)
			return cause;
	}
}
