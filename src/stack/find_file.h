/* Finds a file that a process had mapped, though the process may be gone or in a container. */
#pragma once

#include "base/buffer.h"
#include "wire/stack.h"

/* As the kernel described it. */
struct file_clues {
	struct file_version version;
	/* From the root that the process has, and from the root of the filesystem. */
	char *path, *path_in_filesystem;
};

/* Where a process had it. */
struct sighting {
	uint32_t pid;
	uint64_t start, end;
	bool is_tried;
};

/* Returns an fd on exactly that version of the file, and a path to it to be freed, or -1. */
int find_file(const struct file_clues *clues, const struct sighting *sighting, char **path);
bool is_file_version(int fd, const struct file_version *version);
