/* Finds a process's mappings without its lock, which most hooks may not take. */
#pragma once

#include "bpf/state.h"

/* Even dead code takes time to load, so the builds that most traces use have none for stacks. */
#define WANTS_STACKS (HAS_STACKS && settings.stacks.method)

enum {
	VM_WRITE = 0x2,
	VM_EXEC = 0x4,
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct maple_range_64 {
	unsigned long pivot[15];
	void *slot[16];
};

struct maple_arange_64 {
	unsigned long pivot[9];
	void *slot[10];
};

struct mm_struct {
	struct maple_tree {
		void *ma_root;
	} mm_mt;
	unsigned long exec_vm, start_code, start_stack;
};

struct vm_area_struct {
	unsigned long vm_start, vm_end, vm_flags, vm_pgoff;
	struct mm_struct *vm_mm;
	struct file *vm_file;
	void *vm_private_data;
};

#pragma clang attribute pop

/* Returns the place of the first pivot that is not below the address. */
VERIFIED_ONCE __u32 find_pivot(__u64 pivots, __u32 count, __u64 address)
{
	enum {
		MOST_PIVOTS = 15
	};
	__u32 index = 0;

	if (!WANTS_STACKS)
		return 0;
#pragma nounroll
	while (index < MOST_PIVOTS && index < count &&
	       kernel_word(pivots + index * sizeof(__u64)) < address)
		index++;
	return index;
}

struct vma_search {
	__u64 mm;
	__u64 address;
	/* Where the mapping or the hole that holds the address has its last byte. */
	__u64 last;
	__u64 vma;
};

/* Descends the maple tree. Returns false if that changed on the way. */
VERIFIED_ONCE int search_vma(struct vma_search *search)
{
	enum {
		TYPE_SHIFT = 3,
		TYPE_MASK = 0xf,
		NODE_MASK = 0xff,
		LEAF = 1,
		WITH_GAPS = 3,
		LEVELS = 8,
	};

	if (!WANTS_STACKS || !search)
		return false;

	__u64 entry = WORD_AT(search->mm, mm_struct, mm_mt.ma_root);
	search->last = -1;
#pragma nounroll
	for (int level = 0; level < LEVELS; level++) {
		__u64 node = entry & ~(__u64)NODE_MASK, type = entry >> TYPE_SHIFT & TYPE_MASK;
		__u64 pivots = node + FIELD_OFFSET(maple_range_64, pivot);
		__u64 slots = node + (type == WITH_GAPS ? FIELD_OFFSET(maple_arange_64, slot)
							: FIELD_OFFSET(maple_range_64, slot));
		__u64 count = (slots - pivots) / sizeof(__u64);
		__u64 index = find_pivot(pivots, count, search->address);

		if (index < count)
			search->last = kernel_word(pivots + index * sizeof(__u64));
		search->vma = entry = kernel_word(slots + index * sizeof(__u64));
		if (type == LEAF)
			return search->last >= search->address &&
			       (!entry ||
				(WORD_AT(entry, vm_area_struct, vm_mm) == search->mm &&
				 WORD_AT(entry, vm_area_struct, vm_end) - 1 == search->last));
	}
	return false;
}

/* Returns 0 if nothing is mapped there. */
INLINE __u64 vma_at(__u64 mm, __u64 address)
{
	struct vma_search search = { mm, address };

	return search_vma(&search) ? search.vma : 0;
}

INLINE __u64 vma_flags(__u64 vma)
{
	return WORD_AT(vma, vm_area_struct, vm_flags);
}
