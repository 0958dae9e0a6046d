/* Tells user space which files a process has its code from, whenever that has changed. */
#pragma once

#include "bpf/call.h"
#include "bpf/vma.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct timespec64 {
	__s64 tv_sec;
	long tv_nsec;
};

/* The time has had three names: before Linux 6.7, before 6.11, and since. */
struct inode___version {
	__s64 i_size;
	struct timespec64 i_mtime, __i_mtime; /* NOLINT: the kernel's name */
	__s64 i_mtime_sec;
	__u32 i_mtime_nsec;
};

struct super_block___version {
	__u32 s_dev;
};

struct task_struct___version {
	__u64 start_time, self_exec_id;
};

#pragma clang attribute pop

enum {
	/* Of searches that meet a tree in the midst of a change. */
	MOST_RETRIES = 64,
};

/* It borrows the room of a record that has no chunks yet. */
struct scan {
	struct vma_search search;
	__u64 code_bytes;
	__u32 retries;
	__u8 is_complete;
	__u8 is_file_sent;
	__u64 file, mount, dentry;
	struct mapping_record mapping;
	struct file_record name;
};

_Static_assert(sizeof(struct scan) <= sizeof(((struct capture *)0)->chunks), "no room for a scan");

INLINE struct scan *scan_of(struct task_state *state)
{
	return (struct scan *)state->capture.chunks;
}

INLINE struct process_slot *process_slot_of(const struct task_state *state)
{
	return &control.described.processes[state->capture.record.head.pid % PROCESS_SLOTS];
}

INLINE bool send_now(struct record *record, __u64 size)
{
	record->time = bpf_ktime_get_ns();
	return ring_send(record, size);
}

INLINE void read_version(__u64 file, struct file_version *version)
{
	__u64 inode = WORD_AT(file, file, f_inode);
	/* On overlayfs, the path may lead to another inode than the contents do. */
	__u64 named = WORD_AT(WORD_AT(file, file, f_path.dentry), dentry, d_inode);

	version->device = INT_AT(WORD_AT(named, inode, i_sb), super_block___version, s_dev);
	version->inode = WORD_AT(inode, inode, i_ino);
	version->size = WORD_AT(inode, inode___version, i_size);
	if (bpf_core_field_exists(((struct inode___version *)0)->i_mtime_sec)) {
		version->modified_seconds = WORD_AT(inode, inode___version, i_mtime_sec);
		version->modified_nanoseconds = INT_AT(inode, inode___version, i_mtime_nsec);
		return;
	}
	inode += bpf_core_field_exists(((struct inode___version *)0)->i_mtime)
			 ? FIELD_OFFSET(inode___version, i_mtime)
			 : FIELD_OFFSET(inode___version, __i_mtime);
	version->modified_seconds = WORD_AT(inode, timespec64, tv_sec);
	version->modified_nanoseconds = WORD_AT(inode, timespec64, tv_nsec);
}

INLINE bool send_name(struct file_record *record, __u64 name)
{
	if (!name)
		record->name[0] = '\0';
	else if (bpf_probe_read_kernel_str(record->name, FILE_NAME_SIZE, (void *)name) <= 0)
		return false;
	if (!send_now(&record->head, sizeof(*record)))
		return false;
	record->index++;
	return true;
}

LOOP_BODY(send_next_name, struct scan **scan_pointer)
{
	struct scan *scan = *scan_pointer;
	struct walk walk = { scan->mount, scan->dentry };
	__u64 name = WORD_AT(walk.dentry, dentry, d_name.name);
	bool crosses_mount = walk.mount && is_mount_root(&walk);
	bool has_ended = !walk_up(&walk, crosses_mount);

	scan->mount = walk.mount;
	scan->dentry = walk.dentry;
	if (crosses_mount && !has_ended)
		return false;
	if (!send_name(&scan->name, has_ended ? 0 : name))
		return true;
	if (!has_ended)
		return false;
	if (!scan->mount) {
		scan->is_file_sent = true;
		return true;
	}
	/* With no mount, the second walk ends at the root of the filesystem. */
	scan->mount = 0;
	scan->dentry = WORD_AT(scan->file, file, f_path.dentry);
	return false;
}

/* Returns the file's id, or 0 if it could not be described. */
VERIFIED_ONCE __u64 send_file(struct task_state *state, __u64 file)
{
	if (!WANTS_STACKS || !state)
		return 0;

	struct scan *scan = scan_of(state);
	const struct file_version *version = &scan->name.version;
	struct walk walk;

	walk_start(&walk, file + FIELD_OFFSET(file, f_path));
	read_version(file, &scan->name.version);

	__u64 id = mix(mix(walk.dentry, walk.mount), WORD_AT(walk.dentry, dentry, d_name.hash_len));
	id = mix(mix(id, version->inode), version->size);
	id = mix(id, version->modified_seconds << 30 ^ version->modified_nanoseconds) | 1;

	__u64 *described = &control.described.files[(id >> 32) % FILE_SLOTS];
	if (*described == id)
		return id;
	scan->name.id = id;
	scan->name.index = 0;
	scan->file = file;
	scan->mount = walk.mount;
	scan->dentry = walk.dentry;
	scan->is_file_sent = false;
	REPEAT_UNTIL(send_next_name, &scan);
	if (!scan_of(state)->is_file_sent)
		return 0;
	return *described = id;
}

/* The kernel's own mappings keep a struct that starts with their name. */
INLINE bool is_vdso(__u64 vma)
{
	union {
		char text[8];
		__u64 word;
	} name = { 0 }, wanted = { "[vdso]" };

	bpf_probe_read_kernel_str(
		name.text, sizeof(name),
		(void *)kernel_word(WORD_AT(vma, vm_area_struct, vm_private_data)));
	return name.word == wanted.word;
}

/* Returns false if it could not be sent. */
INLINE bool send_mapping(struct task_state *state, __u64 vma)
{
	struct scan *scan = scan_of(state);
	struct mapping_record *record = &scan->mapping;
	__u64 file = WORD_AT(vma, vm_area_struct, vm_file);

	record->start = WORD_AT(vma, vm_area_struct, vm_start);
	record->end = scan->search.last + 1;
	record->page_offset = file ? WORD_AT(vma, vm_area_struct, vm_pgoff) : 0;
	if (!(vma_flags(vma) & VM_WRITE))
		scan->code_bytes += record->end - record->start;
	if (!file && !is_vdso(vma))
		return true;
	record->file_id = file ? send_file(state, file) : VDSO_ID;
	return record->file_id && send_now(&record->head, sizeof(*record));
}

LOOP_BODY(scan_next_mapping, struct task_state **state)
{
	struct scan *scan = scan_of(*state);
	struct vma_search *search = &scan->search;

	if (!search_vma(search))
		return ++scan->retries > MOST_RETRIES;
	if (search->vma && vma_flags(search->vma) & VM_EXEC && !send_mapping(*state, search->vma))
		return true;
	search->address = search->last + 1;
	if (search->address)
		return false;
	scan->is_complete = true;
	return true;
}

INLINE void begin_scan(struct task_state *state, __u64 mm)
{
	struct scan *scan = scan_of(state);

	scan->search = (struct vma_search){ mm };
	scan->code_bytes = scan->retries = scan->is_complete = 0;
	scan->mapping.head = scan->name.head = state->capture.record.head;
	scan->mapping.head.kind = RECORD_MAPPING;
	scan->name.head.kind = RECORD_FILE;
}

/* Returns whether user space has the mappings as they are now. The record must have no chunks. */
VERIFIED_ONCE int describe_mappings(struct task_state *state, __u64 mm)
{
	if (!WANTS_STACKS || !state)
		return false;

	struct process_slot *slot = process_slot_of(state);
	__u64 leader = WORD_AT(state->task, task_struct, group_leader);
	__u64 pages = WORD_AT(mm, mm_struct, exec_vm);
	__u64 signature = mix(mm, WORD_AT(leader, task_struct___version, start_time));

	signature = mix(signature, WORD_AT(state->task, task_struct___version, self_exec_id));
	signature = mix(signature, pages << 32 | slot->changes);
	if (slot->described_signature == signature)
		return true;

	struct scan *scan = scan_of(state);
	__u64 start_time = bpf_ktime_get_ns();

	begin_scan(state, mm);
	REPEAT_UNTIL(scan_next_mapping, &state);
	scan->mapping.start = start_time;
	scan->mapping.end = 0;
	if (!scan->is_complete || !send_now(&scan->mapping.head, sizeof(scan->mapping)))
		return false;
	/* If another thread's change hid a mapping from the scan, the next event looks again. */
	if (scan->code_bytes >> settings.stacks.page_shift >= pages)
		slot->described_signature = signature;
	return true;
}

/*
 * Runs after every call of a followed task, whatever its number and ABI. The amount of code tells
 * of most changes. Code that is put in the place of as much other code is where the result points.
 */
INLINE void watch_mappings(__u64 result)
{
	struct task_struct *task = bpf_get_current_task_btf();
	const struct task_state *state = task->bpf_storage ? state_of(task) : 0;

	if (!state)
		return;

	struct process_slot *slot = process_slot_of(state);
	__u64 mm = WORD_AT(state->task, task_struct, mm);
	__u32 pages = WORD_AT(mm, mm_struct, exec_vm);

	if (pages == slot->code_pages &&
	    (!result || result % SMALLEST_PAGE || !(vma_flags(vma_at(mm, result)) & VM_EXEC)))
		return;
	slot->code_pages = pages;
	__sync_fetch_and_add(&slot->changes, 1);
}
