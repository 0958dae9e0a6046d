/* Reads an argument's text, and works it out as it goes. */
#include "probe/argument.h"

#include <ctype.h>

#include "probe/names.h"

enum {
	DEEPEST_EXPRESSION = 32
};

struct reader {
	struct scene *scene;
	struct arena *arena;
	const char *place, *text, *next;
	struct argument *argument;
	int depth;
};

static struct error *read_expression(struct reader *reader);

static bool take(struct reader *reader, const char *word)
{
	reader->next += strspn(reader->next, " ");
	if (strncmp(reader->next, word, strlen(word)) != 0)
		return false;
	reader->next += strlen(word);
	return true;
}

/* Returns NULL if none comes next. A C++ name may have scopes. */
static const char *take_name(struct reader *reader)
{
	take(reader, "");

	const char *start = reader->next;
	do
		reader->next += identifier_length(reader->next);
	while (reader->next > start && take(reader, "::"));
	return reader->next > start
		       ? without_spaces(reader->arena,
					arena_format(reader->arena, "%.*s",
						     (int)(reader->next - start), start))
		       : NULL;
}

static bool take_number(struct reader *reader, int64_t *number)
{
	const char *start = reader->next;

	*number = strtoll(start, (char **)&reader->next, 0);
	return reader->next > start;
}

static struct error *expected(const struct reader *reader, const char *what)
{
	return usage_error("cannot read the argument '%s': %s should come %s%s%s", reader->text,
			   what, *reader->next ? "before '" : "at its end", reader->next,
			   *reader->next ? "'" : "");
}

static struct error *read_special(struct reader *reader)
{
	enum {
		MOST_ARGUMENTS = 64
	};
	int64_t number;

	if (take(reader, "retval"))
		return operand_result(reader->scene, reader->argument);
	if (!take(reader, "arg") || !take_number(reader, &number) || number < 1 ||
	    number > MOST_ARGUMENTS)
		return usage_error(
			"unknown argument '%s'; there is: $params, $vars, $retval, $arg1, $arg2...",
			reader->text);
	if (reader->scene->spot.kind == SPOT_MARKER)
		return operand_variable(reader->scene, reader->place,
					arena_format(reader->arena, "arg%d", (int)number),
					reader->argument);
	return operand_word(reader->scene, (int)number, reader->argument);
}

static struct error *read_symbol(struct reader *reader)
{
	const char *name = take_name(reader);
	struct variable variable;
	int64_t offset = 0;

	if (!name)
		return expected(reader, "a symbol");
	if (!find_symbol(reader->scene, name, &variable))
		return failure("no symbol '%s' in %s; check its name", name,
			       reader->scene->image->name);
	take_number(reader, &offset);
	variable.storage =
		storage_slice(reader->arena, variable.storage, offset, variable.type->size);
	*reader->argument = argument_of_variable(reader->scene, &variable);
	return NULL;
}

/* `+8(%di)`: the word that far from an address. */
static struct error *read_displaced(struct reader *reader, int64_t offset)
{
	struct argument *argument = reader->argument;

	if (!take(reader, "("))
		return expected(reader, "'('");
	TRY(read_expression(reader));
	move_to_memory(argument,
		       term_apply(reader->arena, OP_ADD, argument_number(argument), offset),
		       c_integer(reader->arena, sizeof(long), false));
	argument->is_untyped = argument->is_hex = true;
	return take(reader, ")") ? NULL : expected(reader, "')'");
}

/* `u8` to `x64`, or NULL. */
static struct c_type *sized_integer(struct arena *arena, const char *name)
{
	char *end;
	unsigned long bits = strtoul(name + 1, &end, 10);

	if (!strchr("usx", *name) || *end || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
		return NULL;
	return c_integer(arena, bits / 8, *name == 's');
}

/* Takes `TYPE *)` if that comes next. Otherwise `*type` is NULL, and nothing is taken. */
static struct error *read_pointer_type(struct reader *reader, struct c_type **type)
{
	const char *start = reader->next;
	enum c_kind kind = take(reader, "struct ")  ? C_STRUCT
			   : take(reader, "union ") ? C_UNION
			   : take(reader, "enum ")  ? C_ENUM
						    : C_VOID;
	const char *name = take_name(reader);

	*type = NULL;
	if (!name || !take(reader, "*")) {
		reader->next = start;
		return NULL;
	}
	*type = sized_integer(reader->arena, name) ?: find_type(reader->scene, kind, name);
	if (!*type)
		return failure("no type '%s' in %s; check its name, or use one such as u32", name,
			       reader->scene->image->name);
	for (int stars = 0; !stars || (stars < DEEPEST_EXPRESSION && take(reader, "*")); stars++)
		*type = c_pointer_to(*type);
	return take(reader, ")") ? NULL : expected(reader, "')'");
}

static struct error *read_parenthesized(struct reader *reader)
{
	struct c_type *type;

	TRY(read_pointer_type(reader, &type));
	TRY(read_expression(reader));
	if (type)
		convert_argument(reader->argument, type);
	return type || take(reader, ")") ? NULL : expected(reader, "')'");
}

static struct error *read_primary(struct reader *reader)
{
	int64_t offset;

	if (take(reader, "("))
		return read_parenthesized(reader);
	if (take(reader, "%"))
		return operand_register(reader->scene, take_name(reader) ?: "", reader->argument);
	if (take(reader, "$"))
		return read_special(reader);
	if (take(reader, "@"))
		return read_symbol(reader);
	if ((*reader->next == '+' || *reader->next == '-') && take_number(reader, &offset))
		return read_displaced(reader, offset);

	const char *name = take_name(reader);
	return name ? operand_variable(reader->scene, reader->place, name, reader->argument)
		    : expected(reader, "a variable");
}

/* Within a chain, `@user` says that the pointer before it leads to the user's memory. */
static struct error *read_chain(struct reader *reader)
{
	for (;;) {
		const char *name;
		int64_t index;

		if (take(reader, "->") || take(reader, ".")) {
			if (!(name = take_name(reader)))
				return expected(reader, "a member");
			TRY(take_member(reader->argument, name));
		} else if (take(reader, "[")) {
			if (!take_number(reader, &index) || !take(reader, "]"))
				return expected(reader, "a number and ']'");
			TRY(take_element(reader->argument, index));
		} else if (take(reader, "@user")) {
			reader->argument->leads_to_kernel = false;
		} else {
			return NULL;
		}
	}
}

static struct error *read_expression(struct reader *reader)
{
	if (reader->depth++ > DEEPEST_EXPRESSION)
		return usage_error("the argument '%s' nests too deeply; simplify it", reader->text);
	if (take(reader, "*")) {
		TRY(read_expression(reader));
		return take_element(reader->argument, 0);
	}
	if (take(reader, "&")) {
		TRY(read_expression(reader));
		take_address(reader->argument);
		return NULL;
	}
	TRY(read_primary(reader));
	return read_chain(reader);
}

static struct error *read_cast(struct reader *reader)
{
	struct argument *argument = reader->argument;
	const char *name = take_name(reader) ?: "?";
	struct c_type *type = sized_integer(reader->arena, name);
	int64_t count;

	if (!strcmp(name, "string") || !strcmp(name, "ustring")) {
		TRY(convert_to_string(argument));
		argument->leads_to_kernel &= *name != 'u';
		return NULL;
	}
	if (!type)
		return usage_error(
			"unknown type in '%s'; there is: u8 to u64, s8 to s64, x8 to x64, an "
			"array such as x8[16], string and ustring",
			reader->text);
	if (!take(reader, "["))
		convert_argument(argument, type);
	else if (take_number(reader, &count) && take(reader, "]"))
		TRY(convert_to_array(argument, type, count));
	else
		return expected(reader, "a number and ']'");
	argument->is_hex = *name == 'x';
	return NULL;
}

/* At the end, `@user` applies to the last memory that is read. */
static void move_to_user(struct argument *argument)
{
	const struct c_type *type = argument->type;

	argument->leads_to_kernel = false;
	if (storage_is_memory(argument->storage) &&
	    !(type->kind == C_POINTER && type->inner->is_text))
		argument->storage = storage_memory(type->arena, argument->storage.parts->term,
						   type->size, false);
}

static struct error *read_argument(struct reader *reader, bool is_user)
{
	TRY(read_expression(reader));
	if (is_user && !strstr(reader->next, "string") && !strchr(reader->next, '['))
		move_to_user(reader->argument);
	if (take(reader, ":"))
		TRY(read_cast(reader));
	if (is_user)
		move_to_user(reader->argument);
	return *reader->next ? expected(reader, "nothing more") : NULL;
}

/* The last name in it, whether or not it can be worked out. */
static const char *last_name(struct arena *arena, const char *text)
{
	const char *name = "arg";

	for (const char *at = text; *at && (*at != ':' || at[1] == ':');) {
		size_t length = identifier_length(at);

		if (length && (at == text || !isalnum((unsigned char)at[-1])) &&
		    strncmp(at - (at > text), "@user", 5) != 0)
			name = arena_format(arena, "%.*s", (int)length, at);
		at += length ?: 1 + (*at == ':');
	}
	return name;
}

struct error *evaluate_argument(struct scene *scene, const char *place, const char *text,
				struct argument *argument)
{
	static const char user[] = "@user";
	struct arena *arena = scene->image->arena;
	size_t label = label_length(text), length = strlen(text + label);
	bool is_user = length > strlen(user) && !strcmp(text + label + length - strlen(user), user);
	const char *rest =
		arena_format(arena, "%.*s", (int)(length - is_user * strlen(user)), text + label);
	struct error *error = read_argument(
		&(struct reader){ scene, arena, place, text, rest, argument }, is_user);

	argument->label =
		label ? arena_format(arena, "%.*s", (int)label - 1, text) : last_name(arena, rest);
	return error;
}
