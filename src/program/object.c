#include "program/object.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "program/code.h"
#include "symbols/c_type.h"
#include "wire/program.h"

enum {
	LARGEST_FILE = 256 << 20
};

static struct {
	bool is_verbose;
	char complaint[256];
} listener;

__attribute__((format(printf, 2, 0))) static int hear(enum libbpf_print_level level,
						      const char *format, va_list arguments)
{
	static const char prefix[] = "libbpf: ";

	if (level == LIBBPF_DEBUG)
		return 0;

	AUTO_FREE char *message = format_string_v(format, arguments);
	const char *text =
		message + (strncmp(message, prefix, strlen(prefix)) ? 0 : strlen(prefix));

	if (listener.is_verbose)
		fputs(message, stderr);
	if (level == LIBBPF_WARN && !listener.complaint[0])
		snprintf(listener.complaint, sizeof(listener.complaint), "%.*s",
			 (int)strcspn(text, "\n"), text);
	return 0;
}

void listen_to_libbpf(bool is_verbose)
{
	listener.is_verbose = is_verbose;
	listener.complaint[0] = '\0';
	libbpf_set_print(hear);
}

const char *libbpf_complaint(void)
{
	return listener.complaint[0] ? listener.complaint : strerror(errno);
}

static struct error *check_header(const struct program *program, Elf *elf)
{
	static const char *const orders[] = { "little", "big" };
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || header.e_machine != EM_BPF || header.e_type != ET_REL)
		return failure("%s is not a BPF object; give -e its source, or compile that with: "
			       "clang -target bpf -O2 -g -c",
			       program->path);
	if ((header.e_ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN)
		return failure("%s has the wrong byte order: it is %s-endian, and this machine is "
			       "%s-endian; compile it with: clang -target bpf%s",
			       program->path, orders[!HOST_IS_BIG_ENDIAN],
			       orders[HOST_IS_BIG_ENDIAN], HOST_IS_BIG_ENDIAN ? "eb" : "el");
	return NULL;
}

/* The kernel keeps the helpers that calltap's routines call for these. */
static struct error *check_licence(const struct program *program, const Elf_Data *data)
{
	static const char *const accepted[] = {
		"GPL",		"GPL v2",	"GPL and additional rights",
		"Dual BSD/GPL", "Dual MIT/GPL", "Dual MPL/GPL"
	};

	if (!data)
		return failure("%s has no license; add the line: license(GPL);", program->path);

	AUTO_FREE char *licence = format_string("%.*s", (int)data->d_size, (char *)data->d_buf);

	for (size_t i = 0; i < COUNT_OF(accepted); i++)
		if (!strcmp(licence, accepted[i]))
			return NULL;
	return failure(
		"%s has the license '%.64s', but the kernel lets only a GPL-compatible program "
		"trace; use license(GPL) or license(Dual BSD/GPL)",
		program->path, licence);
}

static bool calls_helper(const Elf_Data *data, int32_t helper)
{
	struct bpf_insn instruction;

	for (size_t at = 0; at + sizeof(instruction) <= data->d_size; at += sizeof(instruction))
		if (is_helper_call(
			    memcpy(&instruction, (char *)data->d_buf + at, sizeof(instruction)),
			    helper))
			return true;
	return false;
}

static struct error *check_sections(struct program *program, Elf *elf)
{
	const Elf_Data *licence = NULL;
	size_t names, count;

	if (elf_getshdrstrndx(elf, &names) || elf_getshdrnum(elf, &count) || !count)
		return failure("%s is damaged or cut short; compile it again", program->path);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const Elf_Data *data = elf_rawdata(section, NULL);
		GElf_Shdr header;

		if (!data || !data->d_buf || !gelf_getshdr(section, &header))
			continue;
		if (!strcmp(elf_strptr(elf, names, header.sh_name) ?: "", "license"))
			licence = data;
		if (header.sh_flags & SHF_EXECINSTR)
			program->hides |= calls_helper(data, HELPER_HIDE_SYSCALL);
	}
	return check_licence(program, licence);
}

static struct error *check_file(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return failure("cannot read the program %s: %m; check its path", path);
	if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
		return failure("cannot read the program %s: it must be a file of at most %d MiB",
			       path, LARGEST_FILE >> 20);
	return NULL;
}

struct error *object_read(struct program *program, const struct compiler *compiler)
{
	const char *path = program->path;

	TRY(check_file(path));
	if (path[strlen(path) - 1] == 'c')
		TRY(compile_program(compiler, path, &program->elf));
	else if (!read_whole_file(AT_FDCWD, path, &program->elf))
		return failure("cannot read the program %s: %m; check its permissions", path);

	elf_version(EV_CURRENT);

	Elf *elf = elf_memory(program->elf.bytes, program->elf.size);
	struct error *error = check_header(program, elf) ?: check_sections(program, elf);

	elf_end(elf);
	return error;
}

struct error *object_open(const struct program *program, struct bpf_object **object)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "program");

	*object = bpf_object__open_mem(program->elf.bytes, program->elf.size, &options);
	return *object ? NULL
		       : failure("libbpf cannot open %s: %s", program->path, libbpf_complaint());
}

void object_close(struct bpf_object **object)
{
	bpf_object__close(*object);
}
