/* An ABI's syscalls, built from the descriptions in syscalls/. */
#pragma once

#include "base/error.h"
#include "type/type.h"
#include "wire/abi.h"

struct abi_layout {
	const char *name;
	uint8_t word_size;
	bool is_big_endian;
};

extern const struct abi_layout abi_layouts[ABI_COUNT];

/* The ABIs in which a task on this machine can make calls, the native one first. */
extern const enum abi_id host_abis[];
extern const size_t host_abi_count;

struct syscall_class {
	const char *name;
	const char *summary;
};

/* Bit N of a call's `classes` stands for syscall_classes[N]. */
extern const struct syscall_class syscall_classes[];
extern const size_t syscall_class_count;

struct syscall {
	struct name name;
	/* A struct whose fields are in registers. */
	const struct type *parameters;
	const struct type *result;
	uint32_t classes;
	/* It returns because of what another task did. */
	bool waits;
};

struct abi {
	const struct abi_layout *layout;
	/* NULL where the number is unknown. */
	const struct syscall *syscalls[SYSCALL_SLOTS];
	/* Stands in for any of those. */
	const struct syscall *unknown;
	const struct type *signal, *netlink_protocol;
	const struct type *siginfo;
	struct parser *parser;
};

static inline enum abi_id abi_id_of(const struct abi *abi)
{
	return (enum abi_id)(abi->layout - abi_layouts);
}

struct description_file {
	const char *name;
	const char *text;
};

/* The files of syscalls/, up to one with no name. */
extern const struct description_file builtin_descriptions[];

struct error *abi_create(enum abi_id id, const struct description_file *files, struct abi **abi);
void abi_destroy(struct abi *abi);

/* Returns NULL unless the descriptions declare `struct TAG`. Only one thread may call this. */
const struct type *abi_find_struct(struct abi *abi, const char *tag);

/* For checks of the descriptions: builds every declaration, used or not, and passes it on. */
struct declaration_visitor {
	void (*type)(const struct name *name, const struct type *type, void *context);
	void (*constant)(const struct name *name, uint64_t value, void *context);
	void *context;
};

struct error *abi_visit(struct abi *abi, const struct declaration_visitor *visitor);
