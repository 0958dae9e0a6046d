#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/fsverity.h>
#include <linux/nsfs.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "files.h"

struct mapping_query {
	uint64_t size, flags, address, start, end, mapping_flags, page_size, offset, inode;
	uint32_t major, minor, name_size, build_id_size;
	uint64_t name, build_id;
};

struct page_scan {
	uint64_t size, flags, start, end, walk_end, regions, region_count, most_pages;
	uint64_t inverted, required, any_of, returned;
};

static void inode_flags(int file)
{
	struct fsxattr attributes = { FS_XFLAG_NOATIME, .fsx_nextents = 9, .fsx_projid = 4 };
	int flags = FS_NODUMP_FL | 0x1000000;

	TRACED(ioctl, -1, FS_IOC_SETFLAGS, at_page_end(&flags, sizeof(flags)));
	EXPECT("fd: -1, cmd: FS_IOC_SETFLAGS, arg: NODUMP_FL|0x1000000");
	TRACED(ioctl, -1, FS_IOC_FSSETXATTR, &attributes);
	EXPECT("fd: -1, cmd: FS_IOC_FSSETXATTR, arg: { fsx_xflags: NOATIME, fsx_projid: 4 }");
	TRACED(ioctl, file, FIGETBSZ, &flags);
	EXPECT("fd: %s, cmd: FIGETBSZ, arg: %d", fd_text(file), flags);
}

static void shared_blocks(int file)
{
	struct file_clone_range clone = { file, 1, 2, 3 };
	struct file_dedupe_range *dedupe = calloc(1, sizeof(*dedupe) + sizeof(*dedupe->info));

	*dedupe = (struct file_dedupe_range){ .src_length = 4, .dest_count = 1 };
	dedupe->info[0] = (struct file_dedupe_range_info){ file, 8, .status = 77 };

	TRACED(ioctl, -1, FICLONE, file);
	EXPECT("fd: -1, cmd: FICLONE, arg: %s", fd_text(file));
	TRACED(ioctl, -1, FICLONERANGE, &clone);
	EXPECT("fd: -1, cmd: FICLONERANGE, arg: { src_fd: %s, src_offset: 1, src_length: 2, "
	       "dest_offset: 3 }",
	       fd_text(file));
	TRACED(ioctl, -1, FIDEDUPERANGE, dedupe);
	EXPECT("fd: -1, cmd: FIDEDUPERANGE, arg: { src_length: 4, dest_count: 1, info: [{ dest_fd: "
	       "%s, dest_offset: 8 }] }",
	       fd_text(file));
	free(dedupe);
}

static void extents(int file)
{
	struct fiemap *map = calloc(1, sizeof(*map) + sizeof(*map->fm_extents));
	const char *start = text(
		"fd: %s, cmd: FS_IOC_FIEMAP, arg: { fm_length: 100, fm_flags: SYNC", fd_text(file));

	*map = (struct fiemap){ .fm_length = 100, FIEMAP_FLAG_SYNC, .fm_extent_count = 1 };
	if (TRACED(ioctl, file, FS_IOC_FIEMAP, map) < 0)
		EXPECT("%s, fm_extent_count: 1 }", start);
	else
		EXPECT("%s, fm_mapped_extents: 1, fm_extent_count: 1, fm_extents: [{ fe_logical: "
		       "0, fe_physical: %llu, fe_length: %llu, fe_flags: LAST<*> }] }",
		       start, map->fm_extents[0].fe_physical, map->fm_extents[0].fe_length);
	free(map);
}

static void file_systems(void)
{
	struct fstrim_range trim = { 0, 100, 4 };
	struct fsverity_enable_arg verity = { 1, FS_VERITY_HASH_ALG_SHA256, 4096, 4,
					      .salt_ptr = (uintptr_t) "salt" };

	TRACED(ioctl, -1, FITRIM, &trim);
	EXPECT("fd: -1, cmd: FITRIM, arg: { start: 0, len: 100, minlen: 4 }");
	TRACED(ioctl, -1, FIFREEZE, 7);
	EXPECT("fd: -1, cmd: FIFREEZE");
	TRACED(ioctl, -1, FS_IOC_SETFSLABEL, "label");
	EXPECT("fd: -1, cmd: FS_IOC_SETFSLABEL, arg: \"label\"");
	TRACED(ioctl, -1, FS_IOC_ENABLE_VERITY, &verity);
	EXPECT("fd: -1, cmd: FS_IOC_ENABLE_VERITY, arg: { version: 1, hash_algorithm: SHA256, "
	       "block_size: 4096, salt_size: 4, salt_ptr: \"salt\" }");
}

static void namespaces(void)
{
	int mounts = open("/proc/self/ns/mnt", O_RDONLY);

	TRACED(ioctl, mounts, NS_GET_NSTYPE, 7);
	EXPECT_RESULT("NEWNS", "fd: %s, cmd: NS_GET_NSTYPE", fd_text(mounts));
}

static void mappings(void)
{
	int maps = open("/proc/self/maps", O_RDONLY);
	char name[32];
	struct mapping_query query = { sizeof(query), .address = (uintptr_t)name,
				       .name_size = sizeof(name), .name = (uintptr_t)name };
	const char *start = text("fd: %s, cmd: PROCMAP_QUERY, arg: { size: 104, query_addr: %p",
				 fd_text(maps), (void *)name);

	if (TRACED(ioctl, maps, _IOWR('f', 17, query), &query) < 0)
		EXPECT("%s, vma_name_size: 32, vma_name_addr: %p }", start, (void *)name);
	else
		EXPECT("%s, vma_start: %#lx, vma_end: %#lx, vma_flags: VMA_READABLE|VMA_WRITABLE, "
		       "vma_page_size: %d, vma_name_size: 8, vma_name_addr: \"[stack]\" }",
		       start, (long)query.start, (long)query.end, getpagesize());
}

static void pages(void)
{
	enum {
		PRESENT = 8
	};
	int pagemap = open("/proc/self/pagemap", O_RDONLY);
	char *end = (char *)at_page_end("x", 1) + 1, *page = end - getpagesize();
	uint64_t region[3];
	struct page_scan scan = { sizeof(scan),
				  .start = (uintptr_t)page,
				  (uintptr_t)end,
				  .regions = (uintptr_t)region,
				  1,
				  .returned = PRESENT };
	const char *range = text("start: %p, end: %p", (void *)page, (void *)end);

	long result = TRACED(ioctl, pagemap, _IOWR('f', 16, scan), &scan);
	EXPECT("fd: %s, cmd: PAGEMAP_SCAN, arg: { size: 96, %s%s, vec: %s, vec_len: 1, "
	       "return_mask: PRESENT }",
	       fd_text(pagemap), range, result < 0 ? "" : text(", walk_end: %p", (void *)end),
	       output(result, region, text("[{ %s, categories: PRESENT }]", range)));
}

int main(void)
{
	int file = create_file("file", "contents");

	inode_flags(file);
	shared_blocks(file);
	extents(file);
	file_systems();
	namespaces();
	mappings();
	pages();
	return 0;
}
