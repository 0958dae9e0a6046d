#include "live/cgroups.h"

#include <fcntl.h>
#include <mntent.h>
#include <string.h>

#include "base/memory.h"

enum {
	/* The type of a file handle that is a cgroup's id. */
	FILEID_KERNFS = 0xfe
};

char *find_cgroup_mount(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	char *path = NULL;

	while (mounts && !path && (mount = getmntent(mounts)))
		if (!strcmp(mount->mnt_type, "cgroup2"))
			path = format_string("%s", mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return path;
}

char *cgroup_path_of(uint64_t id)
{
	AUTO_FREE char *root = find_cgroup_mount();
	AUTO_FREE struct file_handle *handle = allocate(sizeof(*handle) + sizeof(id));

	if (!root)
		return NULL;
	handle->handle_bytes = sizeof(id);
	handle->handle_type = FILEID_KERNFS;
	memcpy(handle->f_handle, &id, sizeof(id));

	AUTO_CLOSE int mount = open(root, O_RDONLY | O_CLOEXEC);
	AUTO_CLOSE int cgroup = open_by_handle_at(mount, handle, O_PATH | O_CLOEXEC);
	AUTO_FREE char *link = format_string("/proc/self/fd/%d", cgroup);
	AUTO_FREE char *path = realpath(link, NULL);
	size_t length = strlen(root);

	if (!path || strncmp(path, root, length) != 0)
		return NULL;
	return format_string("%s", path[length] ? path + length : "/");
}
