#include "stack/module.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uthash.h>
#include <utlist.h>

#include "base/memory.h"
#include "stack/sources.h"

enum {
	MOST_OPEN = 256,
	ENTRY_SIZE = 128,
	PATHS = 2
};

struct known_place {
	uint64_t key;
	struct place place;
	UT_hash_handle hh;
};

struct module {
	uint64_t id;
	struct file_clues clues;
	uint64_t name_count;
	unsigned whole_paths;

	/* While it is open. */
	struct binary *binary;
	int fd;
	struct sources sources;
	struct known_place *places;
	struct arena memory;

	struct module *prev, *next;
	UT_hash_handle hh;
};

static struct module *module_for(struct modules *modules, uint64_t id)
{
	struct module *module;

	HASH_FIND(hh, modules->by_id, &id, sizeof(id), module);
	if (!module) {
		module = allocate(sizeof(*module));
		module->id = id;
		module->clues.path = format_string("%s", id == VDSO_ID ? "[vdso]" : "");
		module->clues.path_in_filesystem = allocate(1);
		HASH_ADD(hh, modules->by_id, id, sizeof(id), module);
	}
	return module;
}

/* Several threads may describe a file at once, and any of them may break off. */
void modules_add_name(struct modules *modules, const struct file_record *record)
{
	struct module *module = module_for(modules, record->id);
	char **path = module->whole_paths ? &module->clues.path_in_filesystem : &module->clues.path;

	if (record->index != module->name_count || module->whole_paths == PATHS)
		return;
	module->name_count++;
	module->clues.version = record->version;
	if (record->name[0]) {
		AUTO_FREE char *below = *path;

		*path = format_string("/%s%s", record->name, below);
	} else {
		module->whole_paths++;
	}
}

struct module *modules_find(struct modules *modules, uint64_t id)
{
	struct module *module = module_for(modules, id);

	return id == VDSO_ID || module->whole_paths == PATHS ? module : NULL;
}

static void close_file(struct module *module)
{
	if (!module->binary)
		return;
	sources_deinit(&module->sources);
	binary_close(module->binary);
	module->binary = NULL;
}

static void forget_places(struct modules *modules, struct module *module)
{
	HASH_CLEAR(hh, module->places);
	arena_deinit(&module->memory);
	module->memory = (struct arena){ 0 };
	DL_DELETE(modules->open, module);
	module->prev = NULL;
	modules->open_count--;
}

static void close_module(struct modules *modules, struct module *module)
{
	forget_places(modules, module);
	close_file(module);
}

void modules_deinit(struct modules *modules)
{
	struct module *module = modules->by_id;

	while (modules->open)
		close_module(modules, modules->open);
	HASH_CLEAR(hh, modules->by_id);
	while (module) {
		struct module *following = module->hh.next;

		free(module->clues.path);
		free(module->clues.path_in_filesystem);
		free(module);
		module = following;
	}
}

/* Every 64-bit process has the same one as calltap. */
static int copy_vdso(void)
{
	const Elf64_Ehdr *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd >= 0 && write(fd, image, image->e_shoff + image->e_shnum * sizeof(Elf64_Shdr)) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

static void open_file(struct module *module, const struct sighting *sighting)
{
	AUTO_FREE char *path = NULL;

	module->fd =
		module->id == VDSO_ID ? copy_vdso() : find_file(&module->clues, sighting, &path);
	if (module->fd < 0)
		return;
	error_destroy(binary_adopt(path ?: module->clues.path, module->fd, &module->binary));
	if (module->binary)
		sources_init(&module->sources, module->binary);
}

static __thread volatile sig_atomic_t is_reading_file;

/* libdw maps its files, and one can be cut short at any moment. What is then read is not used. */
static void read_zeros(int number, siginfo_t *info, void *context UNUSED)
{
	uintptr_t page_size = getauxval(AT_PAGESZ), page = (uintptr_t)info->si_addr & -page_size;

	if (!is_reading_file ||
	    mmap((void *)page, page_size, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
		signal(number, SIG_DFL);
		raise(number);
	}
}

static void begin_reading(void)
{
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = read_zeros, .sa_flags = SA_SIGINFO },
		  NULL);
	is_reading_file = true;
}

/* Returns whether the file is open, and still what was mapped. */
static bool check_file(struct module *module)
{
	if (module->binary && module->id != VDSO_ID &&
	    !is_file_version(module->fd, &module->clues.version))
		close_file(module);
	return module->binary;
}

static void keep_frames(struct module *module, const struct buffer *stored, struct place *place)
{
	AUTO_BUFFER struct buffer runs = { 0 };
	struct frames frames = { arena_copy(&module->memory, stored->bytes, stored->size) };
	struct frame frame;

	frames.end = frames.next + stored->size;
	for (const char *start = frames.next; frame_next(&frames, &frame); start = frames.next) {
		struct stored_run run = { start, (size_t)(frames.next - start) };

		BUFFER_PUSH(&runs, run);
		place->frame_count++;
	}
	place->frames = arena_copy(&module->memory, runs.bytes, runs.size);
}

static void work_out(struct module *module, uint64_t offset, bool is_return, struct place *place)
{
	AUTO_BUFFER struct buffer frames = { 0 };
	struct frame frame = { .module = name_of(module->clues.path), .module_offset = offset };
	uint64_t address;

	if (check_file(module) && binary_address_of(module->binary, offset - is_return, &address)) {
		const struct elf_symbol *symbol = symbol_at(&module->binary->symbols, address);

		place->is_function_start = !is_return && symbol && symbol->address == address;
		place->is_at_entry = address - module->binary->header.e_entry < ENTRY_SIZE;
		place->rule = frame_rule_at(module->binary, address, &module->memory);
		/* A signal's handler returns to the start of a function that never called it. */
		if (is_return && place->rule && frame_rule_is_signal(place->rule)) {
			address++;
			is_return = false;
		}
		sources_describe(&module->sources, address, is_return, frame, &frames);
	}
	if (!check_file(module) || !frames.size) {
		*place = (struct place){ .is_unreadable = true };
		frames.size = 0;
		frame_append(&frames, &frame);
	}
	keep_frames(module, &frames, place);
}

static void use(struct modules *modules, struct module *module)
{
	if (module->prev)
		DL_DELETE(modules->open, module);
	else
		modules->open_count++;
	DL_APPEND(modules->open, module);
	if (modules->open_count > MOST_OPEN)
		close_module(modules, modules->open);
}

const struct place *module_place(struct modules *modules, struct module *module,
				 struct sighting *sighting, uint64_t offset, bool is_return)
{
	uint64_t key = offset << 1 | is_return;
	struct known_place *known;

	/* A file that was not found through one process may be through another. */
	if (!module->binary && (!module->prev || !sighting->is_tried)) {
		sighting->is_tried = true;
		begin_reading();
		open_file(module, sighting);
		is_reading_file = false;
		if (module->binary && module->prev)
			forget_places(modules, module);
	}
	use(modules, module);
	HASH_FIND(hh, module->places, &key, sizeof(key), known);
	if (known)
		return &known->place;

	known = ARENA_NEW(&module->memory, struct known_place, .key = key);
	begin_reading();
	work_out(module, offset, is_return, &known->place);
	is_reading_file = false;
	HASH_ADD(hh, module->places, key, sizeof(key), known);
	return &known->place;
}
