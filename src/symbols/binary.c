#include "symbols/binary.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

/* A kernel module has no addresses, so its sections are laid out from here. */
enum {
	OBJECT_BASE = 1 << 16
};

static struct error *damaged(const struct binary *binary, const char *reason)
{
	return failure("'%s' is a damaged ELF file (%s); build or install it again", binary->path,
		       reason);
}

static char *debug_directories_for(const char *path)
{
	int root_length = 0;

	sscanf(path, "/proc/%*[0-9]/root%n", &root_length);
	if (root_length)
		return format_string(":.debug:%.*s/usr/lib/debug:/usr/lib/debug", root_length,
				     path);
	return format_string(":.debug:/usr/lib/debug");
}

static void read_symbols(struct binary *binary)
{
	struct symbol_table *table = &binary->symbols;

	for (int i = 1, count = dwfl_module_getsymtab(binary->module); i < count; i++) {
		GElf_Sym entry;
		GElf_Addr address;
		GElf_Word section;
		const char *name = dwfl_module_getsym_info(binary->module, i, &entry, &address,
							   &section, NULL, NULL);

		if (!name || !*name || section == SHN_UNDEF || section == (GElf_Word)-1)
			continue;

		struct elf_symbol symbol = { name, NULL, address, entry.st_size,
					     .is_global =
						     GELF_ST_BIND(entry.st_info) != STB_LOCAL };
		int type = GELF_ST_TYPE(entry.st_info);
		if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_OBJECT)
			continue;
		if (type != STT_FUNC)
			symbol.kind = type == STT_OBJECT ? SYMBOL_DATA : SYMBOL_IFUNC;
		if (strchr(name, '@'))
			symbol.name =
				arena_format(&table->names, "%.*s", (int)strcspn(name, "@"), name);
		BUFFER_PUSH(&table->symbols, symbol);
	}
	symbol_table_sort(table);
}

static struct error *check_file(const char *path, int fd, uint64_t *size, bool *is_object)
{
	struct stat status;
	Elf32_Ehdr start = { 0 };

	if (fd < 0 || fstat(fd, &status))
		return failure("cannot open '%s': %m", path);
	if (!S_ISREG(status.st_mode) || pread(fd, &start, sizeof(start), 0) < SELFMAG ||
	    memcmp(start.e_ident, ELFMAG, SELFMAG) != 0)
		return failure("'%s' is not an ELF file; name a compiled program or library", path);
	*size = (uint64_t)status.st_size;
	*is_object = start.e_type == ET_REL;
	return NULL;
}

static struct error *load(struct binary *binary, int file)
{
	AUTO_CLOSE int fd = file;
	const GElf_Ehdr *header = &binary->header;
	uint64_t size = 0;
	bool is_object = false;
	GElf_Addr bias;

	TRY(check_file(binary->path, fd, &size, &is_object));
	binary->session = dwfl_begin(&binary->callbacks);
	binary->module = dwfl_report_elf(binary->session, binary->path, binary->path, fd,
					 is_object ? OBJECT_BASE : 0, true);
	if (!binary->module)
		return damaged(binary, dwfl_errmsg(-1));
	/* libdwfl has taken it. NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores) */
	fd = -1;
	dwfl_report_end(binary->session, NULL, NULL);

	binary->elf = dwfl_module_getelf(binary->module, &bias);
	if (!binary->elf || !gelf_getehdr(binary->elf, &binary->header))
		return damaged(binary, dwfl_errmsg(-1));
	if (header->e_shoff > size ||
	    size - header->e_shoff < header->e_shnum * header->e_shentsize)
		return damaged(binary, "it is cut short");
	read_symbols(binary);
	return NULL;
}

struct error *binary_open(const char *path, struct binary **binary)
{
	return binary_adopt(path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), binary);
}

struct error *binary_adopt(const char *path, int fd, struct binary **binary)
{
	struct binary *opened = allocate(sizeof(*opened));

	opened->path = format_string("%s", path);
	opened->debug_directories = debug_directories_for(path);
	opened->callbacks = (Dwfl_Callbacks){
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
		.debuginfo_path = &opened->debug_directories,
	};

	struct error *error = load(opened, fd);
	if (error)
		binary_close(opened);
	*binary = error ? NULL : opened;
	return error;
}

void binary_close(struct binary *binary)
{
	if (!binary)
		return;
	symbol_table_deinit(&binary->symbols);
	dwfl_end(binary->session);
	free(binary->debug_directories);
	free(binary->path);
	free(binary);
}

Dwarf *binary_dwarf(const struct binary *binary)
{
	Dwarf_Addr bias;

	return dwfl_module_getdwarf(binary->module, &bias);
}

Dwarf_Frame *binary_frame(const struct binary *binary, uint64_t address)
{
	Dwarf_Addr bias;
	Dwarf_Frame *frame;
	Dwarf_CFI *rules = dwfl_module_eh_cfi(binary->module, &bias);

	if (rules && !dwarf_cfi_addrframe(rules, address - bias, &frame))
		return frame;
	rules = dwfl_module_dwarf_cfi(binary->module, &bias);
	return rules && !dwarf_cfi_addrframe(rules, address - bias, &frame) ? frame : NULL;
}

static const char *section_name(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;
	size_t names;

	if (!gelf_getshdr(section, &header) || elf_getshdrstrndx(elf, &names))
		return "";
	return elf_strptr(elf, names, header.sh_name) ?: "";
}

Elf_Scn *elf_section(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section)) &&
	       strcmp(section_name(elf, section), name) != 0)
		continue;
	return section;
}

/* Makes the address one within the section. */
static Elf_Scn *section_at(const struct binary *binary, uint64_t *address)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    (header.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
		    *address - header.sh_addr < header.sh_size) {
			*address -= header.sh_addr;
			return section;
		}
	}
	return NULL;
}

const char *binary_section_at(const struct binary *binary, uint64_t address)
{
	return section_name(binary->elf, section_at(binary, &address));
}

const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size)
{
	Elf_Data *data = elf_getdata(section_at(binary, &address), NULL);

	if (!data || !data->d_buf || address > data->d_size || size > data->d_size - address)
		return NULL;
	return (const uint8_t *)data->d_buf + address;
}

static bool translate(const struct binary *binary, uint64_t from, bool is_address, uint64_t *to)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		uint64_t within = from - (is_address ? segment.p_vaddr : segment.p_offset);

		if (segment.p_type == PT_LOAD && within < segment.p_filesz) {
			*to = within + (is_address ? segment.p_offset : segment.p_vaddr);
			return true;
		}
	}
	return false;
}

bool binary_offset_of(const struct binary *binary, uint64_t address, uint64_t *offset)
{
	return translate(binary, address, true, offset);
}

bool binary_address_of(const struct binary *binary, uint64_t offset, uint64_t *address)
{
	return translate(binary, offset, false, address);
}

static bool fills_offset_table(const struct binary *binary, const GElf_Rela *relocation)
{
	uint64_t type = GELF_R_TYPE(relocation->r_info);

	if (binary->header.e_machine == EM_X86_64)
		return type == R_X86_64_GLOB_DAT;
	return type == (binary->header.e_machine == EM_S390 ? R_390_GLOB_DAT : R_AARCH64_GLOB_DAT);
}

uint64_t binary_indirection(const struct binary *binary, uint64_t address)
{
	Elf_Data *relocations = elf_getdata(elf_section(binary->elf, ".rela.dyn"), NULL);
	Elf_Data *symbols = elf_getdata(elf_section(binary->elf, ".dynsym"), NULL);
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++)
		if (fills_offset_table(binary, &relocation) &&
		    gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) &&
		    symbol.st_shndx != SHN_UNDEF && symbol.st_value == address)
			return relocation.r_offset;
	return 0;
}
