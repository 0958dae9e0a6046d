/* Lengths, selectors and constants. What is constant is folded at once. */
#include "abi/parser.h"

#include "base/memory.h"

static const struct binary_operator {
	const char *text;
	int precedence;
	enum opcode operation;
} operators[] = {
	{ "|", 1, OP_OR },	     { "&", 2, OP_AND },    { "<<", 3, OP_SHIFT_LEFT },
	{ ">>", 3, OP_SHIFT_RIGHT }, { "+", 4, OP_ADD },    { "-", 4, OP_SUBTRACT },
	{ "*", 5, OP_MULTIPLY },     { "/", 5, OP_DIVIDE },
};

#define EXPRESSION(parser, ...) \
	parser_copy(parser, &(struct expression){ __VA_ARGS__ }, sizeof(struct expression))

static const struct expression *constant(struct parser *parser, uint64_t value)
{
	return EXPRESSION(parser, .kind = EXPRESSION_CONSTANT, .value = value);
}

static const struct expression *binary(struct parser *parser, enum opcode operation,
				       const struct expression *left,
				       const struct expression *right)
{
	if (left->kind == EXPRESSION_CONSTANT && right->kind == EXPRESSION_CONSTANT)
		return constant(parser, operate(operation, left->value, right->value));
	return EXPRESSION(parser, .kind = EXPRESSION_BINARY, .operation = operation, .left = left,
			  .right = right);
}

/* The encoding of asm-generic/ioctl.h, which all of the ABIs use. */
static uint64_t parse_ioctl_number(struct parser *parser, const char *function)
{
	uint64_t direction = (strchr(function, 'w') ? 1 : 0) | (strchr(function, 'r') ? 2 : 0);
	uint64_t number = parse_constant(parser) << 8;

	expect(parser, ",");
	number |= parse_constant(parser);
	if (direction) {
		expect(parser, ",");
		number |= direction << 30 | (uint64_t)parse_type(parser)->size << 16;
	}
	return number;
}

static const struct expression *parse_arguments(struct parser *parser, const struct token *function)
{
	if (token_is(function, "sizeof"))
		return constant(parser, parse_type(parser)->size);
	if (token_is(function, "io") || token_is(function, "ior") || token_is(function, "iow") ||
	    token_is(function, "iowr"))
		return constant(parser, parse_ioctl_number(parser, function->symbol->name.text));
	if (token_is(function, "peek")) {
		const struct type *type = parse_integer_type(parser);
		uint64_t offset = take(parser, ",") ? parse_constant(parser) : 0;

		return EXPRESSION(parser, .kind = EXPRESSION_PEEK, .type = type, .value = offset);
	}

	const struct expression *first = parse_expression(parser);
	if (token_is(function, "share"))
		return EXPRESSION(parser, .kind = EXPRESSION_SHARE, .left = first);
	if (token_is(function, "ret_or"))
		return EXPRESSION(parser, .kind = EXPRESSION_RESULT, .left = first);
	if (token_is(function, "socket_kind"))
		return EXPRESSION(parser, .kind = EXPRESSION_SOCKET, .left = first);
	if (token_is(function, "fitted"))
		return EXPRESSION(parser, .kind = EXPRESSION_FITTED, .left = first);
	if (!token_is(function, "min") && !token_is(function, "max"))
		parser_fail(parser, "unknown function '%s'", function->symbol->name.text);
	expect(parser, ",");
	return binary(parser, token_is(function, "min") ? OP_MIN : OP_MAX, first,
		      parse_expression(parser));
}

static const struct expression *closed(struct parser *parser, const struct expression *expression)
{
	expect(parser, ")");
	return expression;
}

static const struct expression *parse_term(struct parser *parser)
{
	const struct token *first = parser->next;

	if (first->kind == TOKEN_NUMBER)
		return constant(parser, parser->next++->number);
	if (take(parser, "("))
		return closed(parser, parse_expression(parser));
	if (take(parser, "-"))
		return binary(parser, OP_SUBTRACT, constant(parser, 0), parse_term(parser));
	if (take(parser, "*"))
		return EXPRESSION(parser, .kind = EXPRESSION_TARGET,
				  .type = named_type(parser, "int"),
				  .name = &expect_word(parser)->name);
	if (take(parser, "ret"))
		return EXPRESSION(parser, .kind = EXPRESSION_RESULT);

	struct symbol *word = expect_word(parser);
	if (take(parser, "("))
		return closed(parser, parse_arguments(parser, first));
	if (word->bindings[NAMESPACE_CONSTANT].source)
		return constant(parser, resolve(parser, word, NAMESPACE_CONSTANT)->value);
	return EXPRESSION(parser, .kind = EXPRESSION_NAME, .name = &word->name);
}

static const struct binary_operator *operator_at(const struct token *token)
{
	for (size_t i = 0; i < COUNT_OF(operators); i++)
		if (token_is(token, operators[i].text))
			return &operators[i];
	return NULL;
}

static const struct expression *parse_above(struct parser *parser, int precedence)
{
	const struct expression *left = parse_term(parser);
	const struct binary_operator *next;

	while ((next = operator_at(parser->next)) && next->precedence > precedence) {
		parser->next++;
		left = binary(parser, next->operation, left, parse_above(parser, next->precedence));
	}
	return left;
}

const struct expression *parse_expression(struct parser *parser)
{
	return parse_above(parser, 0);
}

uint64_t parse_constant(struct parser *parser)
{
	const struct expression *expression = parse_expression(parser);

	if (expression->kind == EXPRESSION_NAME)
		parser_fail(parser, "unknown constant '%s'", expression->name->text);
	if (expression->kind != EXPRESSION_CONSTANT)
		parser_fail(parser, "expected a constant");
	return expression->value;
}
