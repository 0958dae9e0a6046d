#include "program/headers.h"

#include <bpf/btf.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/memory.h"
#include "program/program_headers.h"

EMBED(header_calltap, CALLTAP_HEADER)
EMBED(header_core_read, LIBBPF_HEADERS "/bpf_core_read.h")
EMBED(header_endian, LIBBPF_HEADERS "/bpf_endian.h")
EMBED(header_helper_defs, LIBBPF_HEADERS "/bpf_helper_defs.h")
EMBED(header_helpers, LIBBPF_HEADERS "/bpf_helpers.h")
EMBED(header_tracing, LIBBPF_HEADERS "/bpf_tracing.h")
EMBED(header_usdt, LIBBPF_HEADERS "/usdt.bpf.h")

/* The system's own versions of these would define again what vmlinux.h has. */
static const char kernel_types[] = "#include <vmlinux.h>\n#include <bpf/bpf_helpers.h>\n";

const struct builtin_header builtin_headers[] = {
	{ "calltap.h", header_calltap },
	{ "stdio.h", "#include <calltap.h>\n" },
	{ "bpf/bpf_core_read.h", header_core_read },
	{ "bpf/bpf_endian.h", header_endian },
	{ "bpf/bpf_helper_defs.h", header_helper_defs },
	{ "bpf/bpf_helpers.h", header_helpers },
	{ "bpf/bpf_tracing.h", header_tracing },
	{ "bpf/usdt.bpf.h", header_usdt },
	{ "linux/bpf.h", kernel_types },
	{ "linux/errno.h", "#define ENOENT 2\n#define ESRCH 3\n#define EINVAL 22\n" },
	{ "linux/ptrace.h", kernel_types },
	{ "linux/types.h", kernel_types },
	{ "stdbool.h", kernel_types },
	{ "stddef.h", kernel_types },
	{ "stdint.h", kernel_types },
	{ "uapi/linux/bpf.h", kernel_types },
	{ NULL, NULL },
};

__attribute__((format(printf, 2, 0))) static void print_to(void *file, const char *format,
							   va_list arguments)
{
	vfprintf(file, format, arguments);
}

static struct error *write_kernel_types(FILE *file)
{
	struct btf *btf = btf__load_vmlinux_btf();
	struct btf_dump *dump = btf ? btf_dump__new(btf, print_to, file, NULL) : NULL;
	struct error *error = NULL;

	if (!dump)
		error = failure("cannot read the kernel's BTF: %m (see: calltap doctor)");
	/* The guard is bpftool's, which libbpf's headers look for. */
	fputs("#ifndef __VMLINUX_H__\n#define __VMLINUX_H__\n"
	      "#pragma clang attribute push(__attribute__((preserve_access_index)), "
	      "apply_to = record)\n",
	      file);
	for (uint32_t id = 1; dump && id < btf__type_cnt(btf); id++)
		btf_dump__dump_type(dump, id);
	fputs("#pragma clang attribute pop\n#endif\n", file);
	btf_dump__free(dump);
	btf__free(btf);
	return error;
}

/* With no text, the file gets the kernel's types. */
static struct error *add_file(struct headers *headers, const char *text, int *fd)
{
	*fd = memfd_create("header", MFD_CLOEXEC);

	FILE *file = *fd < 0 ? NULL : fdopen(dup(*fd), "w");
	struct error *error = NULL;

	BUFFER_PUSH(&headers->fds, *fd);
	if (file && text)
		fputs(text, file);
	else if (file)
		error = write_kernel_types(file);
	if ((!file || fclose(file)) && !error)
		return failure("cannot keep the headers in memory: %m; check `ulimit -a`");
	return error;
}

static struct error *add_header(struct headers *headers, const struct builtin_header *header,
				struct buffer *overlay)
{
	int fd;

	TRY(add_file(headers, header->text, &fd));

	AUTO_FREE char *entry = format_string(
		"{ type: file, name: '%s/%s', external-contents: '/proc/self/fd/%d' },\n",
		HEADER_DIRECTORY, header->name, fd);
	buffer_append_string(overlay, entry);
	return NULL;
}

struct error *headers_init(struct headers *headers)
{
	static const char end[] = "] }\n";
	AUTO_BUFFER struct buffer overlay = { 0 };

	*headers = (struct headers){ 0 };
	buffer_append_string(&overlay, "{ version: 0, use-external-names: false, roots: [\n");
	for (const struct builtin_header *header = builtin_headers; header->name; header++)
		TRY(add_header(headers, header, &overlay));
	TRY(add_header(headers, &(struct builtin_header){ "vmlinux.h" }, &overlay));
	buffer_append(&overlay, end, sizeof(end));
	return add_file(headers, overlay.bytes, &headers->overlay);
}

void headers_deinit(struct headers *headers)
{
	BUFFER_FOR_EACH (const int, fd, &headers->fds)
		close_indirect(fd);
	buffer_deinit(&headers->fds);
}
