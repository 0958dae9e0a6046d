/* The running kernel, and how a vmlinux or a module's file relates to it. */
#include <bpf/btf.h>
#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/memory.h"
#include "probe/image.h"

static const char running_name[] = "the kernel";

struct module_types {
	const char *module;
	struct btf *btf;
};

struct error *image_of_running_kernel(struct prober *prober, struct image **image)
{
	if ((*image = image_named(prober, running_name)))
		return NULL;
	*image = image_create(prober, running_name);
	(*image)->is_kernel = (*image)->is_running = true;
	(*image)->symbols = &(*image)->kallsyms;
	return kallsyms_read(&(*image)->kallsyms);
}

/* Empty if they cannot be read. */
static const struct symbol_table *running_symbols(struct prober *prober)
{
	struct image *kernel;

	error_destroy(image_of_running_kernel(prober, &kernel));
	return kernel->symbols;
}

struct error *image_of_vmlinux(struct prober *prober, struct image **image)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
	};
	struct utsname system;

	if (prober->vmlinux) {
		TRY(image_of_file(prober, prober->vmlinux, image));
		return (*image)->is_kernel
			       ? NULL
			       : usage_error(
					 "'%s' is not a kernel; -k takes an uncompressed vmlinux, "
					 "and -x a program",
					 prober->vmlinux);
	}
	uname(&system);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		struct error *error =
			image_of_file(prober,
				      arena_format(&prober->arena, "%s%s%s", places[i][0],
						   system.release, places[i][1]),
				      image);

		error_destroy(error);
		if (!error && (*image)->is_running && image_dwarf(*image))
			return NULL;
	}
	*image = NULL;
	return NULL;
}

static const char *module_name(struct image *image)
{
	const char *file = basename(image->binary->path);
	char *name = arena_format(image->arena, "%.*s", (int)strcspn(file, "."), file);

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

struct error *check_kernel_build(struct image *image)
{
	if (image->binary->header.e_type == ET_REL)
		image->module = module_name(image);

	AUTO_CLOSE int fd =
		open(image->module
			     ? arena_format(image->arena, "/sys/module/%s/notes/.note.gnu.build-id",
					    image->module)
			     : "/sys/kernel/notes",
		     O_RDONLY | O_CLOEXEC);
	char notes[4096];
	ssize_t size = read(fd, notes, sizeof(notes));
	const unsigned char *id;
	int id_size = dwfl_module_build_id(image->binary->module, &id, &(GElf_Addr){ 0 });

	image->is_running = size > 0 && id_size > 0 && memmem(notes, size, id, id_size);
	if (image->is_running || image->prober->is_only_asking)
		return NULL;
	if (image->module && fd < 0)
		return failure("the module '%s' is not loaded; load it first", image->module);
	return failure(
		"'%s' is from another build than the running kernel; get the one for `uname -r`",
		image->name);
}

const struct btf *kernel_types(struct image *image, const char *module)
{
	BUFFER_FOR_EACH (const struct module_types, known, &image->types)
		if (!strcmp(known->module, module ?: "vmlinux"))
			return known->btf;

	struct btf *base = module ? (struct btf *)kernel_types(image, NULL) : NULL;
	struct module_types types = { module ?: "vmlinux" };
	const char *path = arena_format(image->arena, "/sys/kernel/btf/%s", types.module);
	if (!access(path, R_OK))
		types.btf = btf__parse_raw_split(path, base);
	BUFFER_PUSH(&image->types, types);
	return types.btf;
}

void forget_kernel_types(struct image *image)
{
	BUFFER_FOR_EACH (const struct module_types, known, &image->types)
		btf__free(known->btf);
	buffer_deinit(&image->types);
}

static bool is_named(const struct elf_symbol *symbol, const char *name, const char *module)
{
	return !strcmp(symbol->name, name) && (!module || !strcmp(symbol->module ?: "", module));
}

size_t count_kernel_functions(struct prober *prober, const char *name, const char *module)
{
	const struct symbol_table *symbols = running_symbols(prober);
	size_t count = 0;

	FOR_EACH_SYMBOL (symbol, symbols)
		count += is_named(symbol, name, module);
	return count;
}

/* Where a symbol of the image is in the running kernel, or 0. */
static uint64_t running_address(struct image *image, const struct elf_symbol *anchor)
{
	const struct symbol_table *symbols = running_symbols(image->prober);

	if (!anchor || count_kernel_functions(image->prober, anchor->name, image->module) != 1)
		return 0;
	FOR_EACH_SYMBOL (symbol, symbols)
		if (is_named(symbol, anchor->name, image->module))
			return symbol->address;
	return 0;
}

/* The kernel moves as a whole, and a module section by section. */
uint64_t kernel_address(struct image *image, uint64_t address)
{
	if (!image->binary || !image->is_running)
		return address;
	if (image->module || !image->anchor) {
		image->anchor = image->module ? symbol_at(image->symbols, address)
					      : symbol_named(image->symbols, "start_kernel");
		image->anchor_address = running_address(image, image->anchor);
	}
	return image->anchor_address ? image->anchor_address + (address - image->anchor->address)
				     : 0;
}

/* Any other function begins with a call of __fentry__, or with the no-op that stands for it. */
bool is_known_notrace(const struct image *image, const struct elf_symbol *function)
{
	static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa }, call = 0xe8,
			     no_op[] = { 0x0f, 0x1f, 0x44 };
	const uint8_t *code =
		image->binary && !image->module && image->binary->header.e_machine == EM_X86_64
			? binary_bytes(image->binary, function->address,
				       sizeof(endbr64) + sizeof(no_op))
			: NULL;

	if (!code || strstr(function->name, ".cold"))
		return false;
	code += memcmp(code, endbr64, sizeof(endbr64)) ? 0 : sizeof(endbr64);
	return *code != call && memcmp(code, no_op, sizeof(no_op)) != 0 &&
	       symbol_named(image->symbols, "__fentry__");
}

static bool is_between(struct image *image, uint64_t address, const char *start, const char *end)
{
	struct bounds {
		const char *start;
		uint64_t from, to;
	} found = { start };

	BUFFER_FOR_EACH (const struct bounds, known, &image->bounds)
		if (known->start == start)
			return address >= known->from && address < known->to;

	const struct elf_symbol *first = symbol_named(image->symbols, start);
	const struct elf_symbol *last = symbol_named(image->symbols, end);
	if (first && last)
		found = (struct bounds){ start, first->address, last->address };
	BUFFER_PUSH(&image->bounds, found);
	return address >= found.from && address < found.to;
}

bool is_per_cpu(struct image *image, uint64_t address)
{
	if (image->binary)
		return !strcmp(binary_section_at(image->binary, address), ".data..percpu");
	return is_between(image, address, "__per_cpu_start", "__per_cpu_end");
}

const char *kernel_refusal(struct image *image, uint64_t address)
{
	static const char freed[] = "it is __init code, which the kernel freed after boot";
	static const char forbidden[] =
		"the kernel forbids probes in its entry code and in what probes themselves run; "
		"probe a function that it calls";
	static const struct {
		const char *start, *end, *reason;
	} regions[] = {
		{ "_sinittext", "_einittext", freed },
		{ "__noinstr_text_start", "__noinstr_text_end", forbidden },
		{ "__kprobes_text_start", "__kprobes_text_end", forbidden },
		{ "__entry_text_start", "__entry_text_end", forbidden },
		{ "__irqentry_text_start", "__irqentry_text_end", forbidden },
		{ "__cpuidle_text_start", "__cpuidle_text_end", forbidden },
	};
	const char *section = image->binary ? binary_section_at(image->binary, address) : "";

	if (!strcmp(section, ".init.text") || (!image->module && !strcmp(section, ".exit.text")))
		return freed;
	for (size_t i = 0; !image->binary && i < COUNT_OF(regions); i++)
		if (is_between(image, address, regions[i].start, regions[i].end))
			return regions[i].reason;
	if (!image->binary || !image->is_running || image->module || image->prober->is_only_asking)
		return NULL;

	struct image *kernel;
	error_destroy(image_of_running_kernel(image->prober, &kernel));
	return kernel_refusal(kernel, kernel_address(image, address));
}
