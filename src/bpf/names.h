/* Captures what an fd or a pid stands for at this moment. */
#pragma once

#include "bpf/files.h"

enum {
	/* A path that is deeper than this is sent with every call. */
	SIGNED_DEPTH = 16,
	LONGEST_NAME = 255,
	NSFS_MAGIC = 0x6e736673,
	AT_FDCWD = -100,
};

/* A place on the way from a file up to the root. */
struct walk {
	__u64 mount;
	__u64 dentry;
	struct task_state *state;
};

/* `path` is the address of a struct path. */
INLINE void walk_start(struct walk *walk, __u64 path)
{
	walk->mount = WORD_AT(path, path, mnt) - FIELD_OFFSET(mount, mnt);
	walk->dentry = WORD_AT(path, path, dentry);
}

INLINE bool is_mount_root(const struct walk *walk)
{
	return walk->dentry == WORD_AT(walk->mount, mount, mnt.mnt_root);
}

/* Goes up by one name or one mount. Returns false at the root. */
INLINE bool walk_up(struct walk *walk, bool crosses_mount)
{
	__u64 mount = walk->mount, dentry = walk->dentry;

	if (dentry == control.tracer.root_dentry && mount == control.tracer.root_mount)
		return false;
	if (crosses_mount) {
		walk->dentry = WORD_AT(mount, mount, mnt_mountpoint);
		walk->mount = WORD_AT(mount, mount, mnt_parent);
		return walk->mount != mount;
	}
	walk->dentry = WORD_AT(dentry, dentry, d_parent);
	return walk->dentry != dentry;
}

INLINE __u64 mix(__u64 hash, __u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

/*
 * A hash of all that the file's path is made of, or 0 if that is too much. It changes when the fd
 * is put on another file, and when the file or a directory above it is renamed or unlinked.
 */
INLINE __u64 path_signature(__u64 path)
{
	struct walk walk;

	walk_start(&walk, path);

	__u64 hash = WORD_AT(WORD_AT(walk.dentry, dentry, d_inode), inode, i_ino);
	__u64 link = WORD_AT(walk.dentry, dentry, d_hash.pprev);

	/* 1 if it is linked, without a branch for the verifier to follow. */
	link |= -link;
	__asm__ volatile("" : "+r"(link));
	hash = mix(hash, link >> 63);
#pragma nounroll
	for (int depth = 0; depth < SIGNED_DEPTH; depth++) {
		hash = mix(hash + walk.dentry, WORD_AT(walk.dentry, dentry, d_name.hash_len));
		if (!walk_up(&walk, is_mount_root(&walk)))
			return hash | 1;
	}
	return 0;
}

INLINE bool capture_name(struct capture *capture, __u64 name, enum chunk_status status)
{
	struct chunk *chunk = begin_chunk(capture, CHUNK_MORE, 0);

	if (!chunk)
		return false;

	long size = bpf_probe_read_kernel_str(chunk->bytes, LONGEST_NAME + 1, (void *)name);
	end_chunk(capture, chunk, size > 0 ? size : 0, size > 0 ? status : CHUNK_FAULT);
	return size > 0;
}

LOOP_BODY(capture_next_name, struct walk *walk)
{
	struct capture *capture = &walk->state->capture;
	__u64 name = WORD_AT(walk->dentry, dentry, d_name.name);
	bool crosses_mount = is_mount_root(walk);

	if (walk_up(walk, crosses_mount))
		return !crosses_mount && !capture_name(capture, name, CHUNK_CUT);

	struct chunk *end = begin_chunk(capture, CHUNK_MORE, 0);
	if (end)
		end_chunk(capture, end, 0, CHUNK_WHOLE);
	return true;
}

/* Follows d_path(), which syscall hooks may not call. */
VERIFIED_ONCE int capture_path(struct task_state *state, __u64 key, __u64 path)
{
	struct chunk *chunk = state ? begin_chunk(&state->capture, CHUNK_FD, key) : 0;
	struct walk walk = { .state = state };

	if (!chunk)
		return 0;
	walk_start(&walk, path);

	struct file_identity *identity = (struct file_identity *)chunk->bytes;
	__u64 inode = WORD_AT(walk.dentry, dentry, d_inode);
	bool is_root = WORD_AT(walk.dentry, dentry, d_parent) == walk.dentry;

	identity->inode = WORD_AT(inode, inode, i_ino);
	identity->magic = magic_of(inode);
	identity->flags =
		!is_root && !WORD_AT(walk.dentry, dentry, d_hash.pprev) ? FILE_DELETED : 0;
	if (WORD_AT(WORD_AT(walk.dentry, dentry, d_op), dentry_operations, d_dname) &&
	    !(is_root && is_mount_root(&walk)))
		identity->flags = FILE_PSEUDO;
	end_chunk(&state->capture, chunk, sizeof(*identity), CHUNK_CUT);

	if (identity->flags != FILE_PSEUDO) {
		REPEAT_UNTIL(capture_next_name, &walk);
		return 0;
	}

	__u64 name = WORD_AT(walk.dentry, dentry, d_name.name);
	if (identity->magic == NSFS_MAGIC)
		name = WORD_AT(WORD_AT(WORD_AT(inode, inode, i_private), ns_common, ops),
			       proc_ns_operations, name);
	capture_name(&state->capture, name, CHUNK_WHOLE);
	return 0;
}

INLINE void capture_changed_path(struct task_state *state, __u64 key, __u64 path)
{
	__u64 signature = path_signature(path);
	__u64 *cached = &state->fd_signatures[key % FD_CACHE_SLOTS];

	if (signature && signature == *cached) {
		struct chunk *chunk = begin_chunk(&state->capture, CHUNK_SAME_FD, key);

		if (chunk)
			end_chunk(&state->capture, chunk, 0, CHUNK_WHOLE);
		return;
	}
	*cached = signature;
	state->has_new_path = true;
	capture_path(state, key, path);
}

INLINE void capture_fd(const struct run *run, __u64 key)
{
	struct task_state *state = (struct task_state *)run->capture;

	if (!settings.captures_paths || settings.omits_names)
		return;

	__u64 file = file_of(state->task, key), path = file + FIELD_OFFSET(file, f_path);
	if (settings.details & DETAIL_CWD && key == (__u32)AT_FDCWD)
		path = WORD_AT(state->task, task_struct, fs) + FIELD_OFFSET(fs_struct, pwd);
	else if (!file)
		return;
	capture_changed_path(state, key, path);
	if (settings.details & DETAILS_OF_FILES)
		capture_file_details(state, key, file);
}

/* Looks the number up in the xarray of the pid namespace that the task lives in. */
INLINE __u64 find_task(__u64 asking_task, __u32 number)
{
	enum {
		NODE_TAG = 2,
		TAG_MASK = 3,
		SLOT_BITS = 6,
		LEVELS = 4
	};
	__u64 own = thread_pid_of(asking_task);
	__u64 namespace = WORD_AT(upid_at(own, INT_AT(own, pid, level)), upid, ns);
	__u64 entry = WORD_AT(namespace, pid_namespace, idr.idr_rt.xa_head);

	for (int level = 0; level < LEVELS && (entry & TAG_MASK) == NODE_TAG; level++) {
		__u64 node = entry - NODE_TAG;
		__u8 shift;

		bpf_probe_read_kernel(&shift, 1, (void *)node + FIELD_OFFSET(xa_node, shift));

		__u64 slot = (__u64)number >> (shift & 63);
		if (!level && slot >> SLOT_BITS)
			return 0;
		entry = kernel_word(node + FIELD_OFFSET(xa_node, slots) +
				    slot % (1 << SLOT_BITS) * sizeof(void *));
	}
	return task_of_pid(entry);
}

VERIFIED_ONCE int capture_process_name(struct task_state *state, __u64 key)
{
	__u64 task = state && (int)key > 0 ? find_task(state->task, key) : 0;
	struct chunk *chunk = task ? begin_chunk(&state->capture, CHUNK_COMM, key) : 0;

	if (!chunk)
		return 0;

	long size = bpf_probe_read_kernel_str(chunk->bytes, COMM_SIZE,
					      (void *)task + FIELD_OFFSET(task_struct, comm));
	if (size > 0)
		end_chunk(&state->capture, chunk, size - 1, CHUNK_WHOLE);
	return 0;
}

INLINE void capture_comm(const struct run *run, __u64 key)
{
	if (settings.captures_paths && !settings.omits_names)
		capture_process_name((struct task_state *)run->capture, key);
}
