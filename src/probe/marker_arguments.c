/* Each is `SIZE@OPERAND`, in the assembler's syntax. A negative size says that it is signed. */

#include "probe/marker.h"
#include "probe/variables.h"
#include "symbols/machine.h"

static const struct term *register_operand(struct arena *arena, const char *name)
{
	uint8_t size;

	name += strspn(name, " %");

	int number = register_named(name, &size);
	return number < 0 ? NULL : register_term(arena, number);
}

/* A sum of numbers and symbols, as in `counters+8`. */
static const struct term *sum_operand(const struct vantage *vantage, char *text)
{
	const struct term *sum = term_constant(vantage->arena, 0);

	for (char *word, *end; (word = strsep(&text, "+"));) {
		const struct term *next = term_constant(vantage->arena, strtoull(word, &end, 0));

		if (*end) {
			const struct elf_symbol *symbol =
				symbol_named(&vantage->binary->symbols, word);

			next = symbol ? vantage->locate(vantage, symbol->address) : NULL;
		}
		sum = term_binary(vantage->arena, OP_ADD, next, sum);
	}
	return sum;
}

/* `OFFSET(BASE,INDEX,SCALE)`, of which any part may be missing. */
static const struct term *parenthesized_address(const struct vantage *vantage, char *text)
{
	struct arena *arena = vantage->arena;
	const struct term *address = sum_operand(vantage, strsep(&text, "("));
	const char *base = strsep(&text, ",)"), *index = strsep(&text, ",)");
	uint64_t scale = text ? strtoull(text, NULL, 0) : 0;

	if (*base && strcmp(base, "%rip") != 0)
		address = term_binary(arena, OP_ADD, register_operand(arena, base), address);
	if (index && *index)
		address = term_binary(
			arena, OP_ADD, address,
			term_apply(arena, OP_MULTIPLY, register_operand(arena, index), scale ?: 1));
	return address;
}

/* arm64's `[BASE, OFFSET]` */
static const struct term *bracketed_address(const struct vantage *vantage, char *text)
{
	const struct term *base = register_operand(vantage->arena, strsep(&text, ",]"));
	char *offset = text ? strsep(&text, "]") : NULL;

	if (!offset)
		return NULL;
	offset += strspn(offset, " #");
	return term_binary(vantage->arena, OP_ADD, base,
			   register_operand(vantage->arena, offset)
				   ?: sum_operand(vantage, offset));
}

static struct storage operand_storage(const struct vantage *vantage, char *text, uint64_t size)
{
	struct arena *arena = vantage->arena;

	if (*text == '[')
		return storage_memory(arena, bracketed_address(vantage, text + 1), size, false);
	if (strchr(text, '('))
		return storage_memory(arena, parenthesized_address(vantage, text), size, false);
	return storage_value(arena,
			     register_operand(arena, text)
				     ?: sum_operand(vantage, text + (*text == '$' || *text == '#')),
			     size);
}

static char *take_operand(char **rest)
{
	char *start = *rest + strspn(*rest, " "), *end = start;

	for (bool is_bracketed = false; *end && (is_bracketed || *end != ' '); end++)
		is_bracketed = *end == '[' || (is_bracketed && *end != ']');
	*rest = end + (*end != '\0');
	*end = '\0';
	return start;
}

void marker_variables(const struct vantage *vantage, const char *arguments,
		      struct buffer *variables)
{
	char *rest = arena_format(vantage->arena, "%s", arguments), *text;

	for (int count = 1; *(text = take_operand(&rest)); count++) {
		char *operand = strchr(text, '@');
		long size = operand ? strtol(text, NULL, 10) : (long)sizeof(long);
		struct variable variable = { arena_format(vantage->arena, "arg%d", count),
					     c_integer(vantage->arena, (uint8_t)labs(size),
						       size < 0),
					     .is_parameter = true };

		if (operand && operand > text && operand[-1] == 'f')
			variable.type->kind = C_FLOAT;
		variable.storage =
			operand_storage(vantage, operand ? operand + 1 : text, variable.type->size);
		BUFFER_PUSH(variables, variable);
	}
}
