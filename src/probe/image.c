#include "probe/image.h"

#include <dlfcn.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbols/machine.h"

struct image *image_create(struct prober *prober, const char *name)
{
	return prober->images =
		       ARENA_NEW(&prober->arena, struct image, prober, &prober->arena,
				 arena_format(&prober->arena, "%s", name), .next = prober->images);
}

struct image *image_named(const struct prober *prober, const char *name)
{
	struct image *image = prober->images;

	while (image && strcmp(image->name, name) != 0)
		image = image->next;
	return image;
}

void prober_deinit(struct prober *prober)
{
	for (struct image *image = prober->images; image; image = image->next) {
		binary_close(image->binary);
		symbol_table_deinit(&image->kallsyms);
		forget_kernel_types(image);
		buffer_deinit(&image->bounds);
		callers_deinit(&image->callers);
	}
	prober->images = NULL;
	arena_deinit(&prober->arena);
}

static bool is_elf_file(const char *path)
{
	struct binary *binary;
	struct error *error = binary_open(path, &binary);

	error_destroy(error);
	binary_close(binary);
	return !error;
}

/* `libc` stands for libc.so.6, whose namesake libc.so is a linker script. */
static const char *find_in(struct arena *arena, const char *root, const char *directory,
			   const char *name)
{
	const char *path = arena_format(arena, "%s%s/%s", root, directory, name);
	__attribute__((cleanup(globfree))) glob_t versions = { 0 };
	struct stat status;

	if (!stat(path, &status) && S_ISREG(status.st_mode))
		return path;
	glob(arena_format(arena, "%s.so*", path), 0, NULL, &versions);
	for (size_t i = 0; i < versions.gl_pathc; i++)
		if (is_elf_file(versions.gl_pathv[i]))
			return arena_format(arena, "%s", versions.gl_pathv[i]);
	return NULL;
}

static const char *find_library(struct arena *arena, const char *root, const char *name)
{
	void *self = dlopen(NULL, RTLD_LAZY);
	const char *path = NULL;
	Dl_serinfo size;

	dlinfo(self, RTLD_DI_SERINFOSIZE, &size);

	Dl_serinfo *places = memcpy(arena_allocate(arena, size.dls_size), &size, sizeof(size));
	dlinfo(self, RTLD_DI_SERINFO, places);
	for (const Dl_serpath *place = places->dls_serpath;
	     !path && place < places->dls_serpath + places->dls_cnt; place++)
		path = find_in(arena, root, place->dls_name, name);
	return path;
}

/* "" unless the process has a root or mounts of its own. */
static const char *root_of(struct arena *arena, pid_t process)
{
	struct stat ours, theirs;

	if (!process || stat("/proc/self/ns/mnt", &ours) ||
	    stat(arena_format(arena, "/proc/%d/ns/mnt", process), &theirs) ||
	    ours.st_ino == theirs.st_ino)
		return "";
	return arena_format(arena, "/proc/%d/root", process);
}

static const char *find_file(struct prober *prober, const char *name)
{
	struct arena *arena = &prober->arena;
	const char *root = root_of(arena, prober->process), *path = NULL;

	if (*name == '/') {
		path = arena_format(arena, "%s%s", root, name);
		return access(path, F_OK) || !strncmp(name, "/proc/", strlen("/proc/")) ? name
											: path;
	}
	if (strchr(name, '/') || (path = find_in(arena, "", ".", name)))
		return path ?: name;
	for (char *rest = arena_format(arena, "%s", getenv("PATH") ?: ""); rest && !path;)
		path = find_in(arena, root, strsep(&rest, ":"), name);
	return path ?: find_library(arena, root, name) ?: name;
}

static struct error *check_binary(struct image *image)
{
	const struct binary *binary = image->binary;

	if (binary->header.e_machine != machine->elf_id ||
	    binary->header.e_ident[EI_CLASS] != ELFCLASS64)
		return failure("'%s' is for another kind of machine, or is 32-bit; only this "
			       "machine's 64-bit code can be probed",
			       image->name);
	image->is_kernel = elf_section(binary->elf, ".gnu.linkonce.this_module") ||
			   elf_section(binary->elf, "__ksymtab_strings");
	if (image->is_kernel)
		return check_kernel_build(image);
	if (binary->header.e_type != ET_EXEC && binary->header.e_type != ET_DYN)
		return failure("'%s' is not linked; name the program or library that it goes into",
			       image->name);
	return NULL;
}

struct error *image_of_file(struct prober *prober, const char *name, struct image **image)
{
	struct binary *binary;

	if ((*image = image_named(prober, name)))
		return NULL;
	TRY(binary_open(find_file(prober, name), &binary));
	*image = image_create(prober, name);
	(*image)->binary = binary;
	(*image)->symbols = &binary->symbols;
	return check_binary(*image);
}

const char *image_option(const struct image *image)
{
	if (!image->binary || (image->is_kernel && !image->module && !image->prober->vmlinux))
		return "";
	return arena_format(image->arena, "-%c %s ", image->is_kernel && !image->module ? 'k' : 'x',
			    image->name);
}

/* The file that the debuglink names, if it is there and so was passed over. */
static const char *refused_debug_file(const struct image *image)
{
	Elf_Data *link = elf_getdata(elf_section(image->binary->elf, ".gnu_debuglink"), NULL);
	const char *path = image->binary->path;

	for (int hidden = 0; link && link->d_buf && hidden < 2; hidden++) {
		const char *file = arena_format(
			image->arena, "%.*s%s%.*s", (int)(basename(path) - path), path,
			hidden ? ".debug/" : "", (int)link->d_size, (const char *)link->d_buf);

		if (!access(file, F_OK))
			return file;
	}
	return NULL;
}

struct error *lacks_debug_information(const struct image *image, const char *what)
{
	struct utsname system;

	uname(&system);
	if (image->is_kernel)
		return failure(
			"%s needs the kernel's debug information; install linux-image-%s-dbg "
			"(-dbgsym on Ubuntu), and name its vmlinux with -k if it is not "
			"found, or a module's debug file with -x",
			what, system.release);

	const char *refused = image_dwarf(image) ? NULL : refused_debug_file(image);
	if (refused)
		return failure("%s needs debug information, and '%s' is from another build than "
			       "'%s'; get the one that was made with it",
			       what, refused, image->name);
	return failure("%s needs debug information, which '%s' lacks there; build it with -g "
		       "(keeping any .dwo files), install its package's -dbgsym or -dbg "
		       "(`find-dbgsym-packages %s` names "
		       "it), or set DEBUGINFOD_URLS",
		       what, image->name, image->binary->path);
}
