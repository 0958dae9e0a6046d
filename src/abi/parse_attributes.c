/* `attributes(SET) { CASE: TYPE, ... }`: a list of netlink attributes. */
#include "abi/parser.h"
#include "base/memory.h"

static struct field *field_called(struct parser *parser, const struct type *type, const char *name)
{
	const struct symbol *symbol = lexer_intern(&parser->lexer, name, strlen(name));

	return (struct field *)type_field(type, &symbol->name);
}

/* Replaces a type that others share with a copy that can be changed. */
static struct type *unshare(struct parser *parser, const struct type **type)
{
	struct type *copy = type_create(parser, *type);

	*type = copy;
	return copy;
}

const struct type *parse_attributes(struct parser *parser)
{
	const struct type *names = parse_integer_type(parser);
	const struct type *list = named_type(parser, "attribute_list");
	struct type *attribute =
		unshare(parser, &unshare(parser, &unshare(parser, &list)->inner)->inner);

	attribute->fields =
		parser_copy(parser, attribute->fields, attribute->count * sizeof(struct field));

	struct field *tag = field_called(parser, attribute, "nla_type");
	struct expression selector = { EXPRESSION_NAME, .name = tag->name };

	tag->type = resized_type(parser, names, tag->type);
	expect(parser, ")");
	unshare(parser, &field_called(parser, attribute, "data")->type)->inner =
		parse_cases(parser, parser_copy(parser, &selector, sizeof(selector)));
	return list;
}
