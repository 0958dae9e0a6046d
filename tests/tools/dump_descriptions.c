/* Prints an ABI's constants, struct layouts and syscalls, for tests to compare with the kernel's.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "abi/abi.h"

static void print_constant(const struct name *name, uint64_t value, void *context)
{
	(void)context;
	printf("constant %s %" PRIu64 "\n", name->text, value);
}

/* The fields of a nameless struct, or of any case of a nameless switch, count as the parent's. */
static void print_fields(const char *tag, const struct type *type, uint32_t start)
{
	if (type->kind == TYPE_SWITCH) {
		for (uint32_t i = 0; i < type->count; i++)
			print_fields(tag, type->cases[i].type, start);
		print_fields(tag, type->inner, start);
	}
	for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
		const struct field *field = &type->fields[i];

		if (field->name)
			printf("field %s %s %u %u %u %u\n", tag, field->name->text,
			       start + field->offset, field->type->size, field->bit_shift,
			       field->bit_size);
		else
			print_fields(tag, field->type, start + field->offset);
	}
}

static void print_type(const struct name *name, const struct type *type, void *context)
{
	(void)context;
	if (type->kind != TYPE_STRUCT || !type->is_tagged || type->name != name)
		return;
	printf("struct %s %u\n", name->text, type->size);
	print_fields(name->text, type, 0);
}

static void print_syscall(int number, const struct syscall *syscall)
{
	printf("syscall %d %s", number, syscall->name.text);
	for (uint32_t i = 0; i < syscall->parameters->count; i++) {
		const struct name *name = syscall->parameters->fields[i].name;

		printf(" %s", name ? name->text : "_");
	}
	putchar('\n');
}

static struct error *dump(enum abi_id id)
{
	struct abi *abi;

	TRY(abi_create(id, builtin_descriptions, &abi));
	for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
		if (abi->syscalls[slot])
			print_syscall(slot, abi->syscalls[slot]);

	struct error *error =
		abi_visit(abi, &(struct declaration_visitor){ print_type, print_constant, NULL });
	abi_destroy(abi);
	return error;
}

int main(int argc, char **argv)
{
	for (enum abi_id id = 0; id < ABI_COUNT; id++) {
		if (argc == 2 && !strcmp(argv[1], abi_layouts[id].name)) {
			struct error *error = dump(id);

			return error ? error_report(error) : 0;
		}
	}
	return error_report(usage_error("usage: dump_descriptions ABI"));
}
