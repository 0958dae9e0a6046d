/* The styles for network addresses, and for what strace leaves undecoded. */
#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <sys/param.h>

#include "output/print.h"
#include "strace/styles.h"

enum {
	LONGEST_WORD = 128
};

struct address {
	char text[LONGEST_WORD];
	char bytes[LONGEST_WORD];
	size_t size;
};

static void load_text(const struct renderer *renderer, const struct node *node,
		      struct address *address)
{
	*address = (struct address){ 0 };
	/* A recording can give any value the name of an address's type. */
	if (node->value.kind == VALUE_WORD)
		snprintf(address->text, sizeof(address->text), "%.*s", (int)node->value.size,
			 node_bytes(&renderer->tree, node));
}

/* Prints the bytes for -X raw and -X verbose. Returns whether to spell the address too. */
static bool begin_spelling(struct renderer *renderer, const struct address *address)
{
	enum constant_style style = constant_style(renderer);

	if (style != CONSTANTS_NAMED)
		render_string(renderer, address->bytes, address->size, HEX_ALWAYS);
	buffer_append_string(renderer->out, style == CONSTANTS_VERBOSE ? " /* " : "");
	return style != CONSTANTS_RAW;
}

static void end_spelling(struct renderer *renderer)
{
	if (constant_style(renderer) == CONSTANTS_VERBOSE)
		PRINT_LITERAL(renderer->out, " */");
}

/* Moves a `name=` that was just printed to `label`, as `, &name`. */
static void take_back_label(struct buffer *out, char label[LONGEST_WORD])
{
	size_t end = out->size - 1, start = end;

	if (out->bytes[end] != '=')
		return;
	while (isalnum((unsigned char)out->bytes[start - 1]) || out->bytes[start - 1] == '_')
		start--;
	snprintf(label, LONGEST_WORD, ", &%.*s", (int)(end - start), out->bytes + start);
	out->size = start;
}

void style_ip_address(struct renderer *renderer, struct node *node)
{
	struct address address;
	char label[LONGEST_WORD] = "";

	load_text(renderer, node, &address);

	bool is_ipv6 = strchr(address.text, ':');
	address.size = is_ipv6 ? sizeof(struct in6_addr) : sizeof(struct in_addr);
	inet_pton(is_ipv6 ? AF_INET6 : AF_INET, address.text, address.bytes);
	if (!begin_spelling(renderer, &address))
		return;
	if (is_ipv6)
		take_back_label(renderer->out, label);
	buffer_append_string(renderer->out, is_ipv6 ? "inet_pton(AF_INET6, " : "inet_addr(");
	render_string(renderer, address.text, strlen(address.text), renderer->options->hex_strings);
	buffer_append_string(renderer->out, label);
	buffer_append_char(renderer->out, ')');
	end_spelling(renderer);
}

static void load_hardware_address(const struct renderer *renderer, const struct node *node,
				  struct address *address)
{
	load_text(renderer, node, address);
	address->size = (strlen(address->text) + 1) / strlen("00:");
	for (size_t i = 0; i < address->size; i++)
		address->bytes[i] = (char)strtoul(address->text + i * strlen("00:"), NULL, 16);
}

void style_hardware_address(struct renderer *renderer, struct node *node)
{
	struct address address;

	load_hardware_address(renderer, node, &address);
	if (begin_spelling(renderer, &address))
		buffer_append_string(renderer->out, address.text);
	end_spelling(renderer);
}

void style_hardware_bytes(struct renderer *renderer, struct node *node)
{
	struct address address;

	load_hardware_address(renderer, node, &address);
	buffer_append_char(renderer->out, '[');
	for (size_t i = 0; i < address.size; i++) {
		char text[sizeof("0x00")];

		snprintf(text, sizeof(text), "%#02x", (uint8_t)address.bytes[i]);
		render_comma(renderer);
		buffer_append_string(renderer->out, text);
	}
	buffer_append_char(renderer->out, ']');
}

void style_socket_path(struct renderer *renderer, struct node *node)
{
	struct node name = *node;

	if (name.value.kind == VALUE_STRING && name.value.size && !name.value.bytes[0]) {
		buffer_append_char(renderer->out, '@');
		name.value.bytes++;
		name.value.size--;
	}
	render_plain(renderer, &name);
}

/* A string of the bytes that the value was decoded from. `spare` is for those of an integer. */
static struct node undecoded(const struct node *node, size_t skipped, char spare[sizeof(uint64_t)])
{
	struct node data = { node->value };

	if (node->value.kind == VALUE_INTEGER || node->value.kind == VALUE_WORD) {
		data.value.bytes = spare;
		data.value.size = MIN(node->width, sizeof(uint64_t));
		for (size_t i = 0; i < data.value.size; i++)
			spare[node->is_big_endian ? data.value.size - 1 - i : i] =
				(char)(node->value.number >> 8 * i);
	}
	skipped = MIN(skipped, data.value.size);
	if (skipped)
		data.value.bytes += skipped;
	data.value.size -= skipped;
	data.value.kind = node->value.kind == VALUE_ADDRESS ? VALUE_ADDRESS : VALUE_STRING;
	return data;
}

void style_undecoded(struct renderer *renderer, struct node *node)
{
	char spare[sizeof(uint64_t)];
	struct node data = undecoded(node, 0, spare);

	render_plain(renderer, &data);
}

void style_undecoded_hex(struct renderer *renderer, struct node *node)
{
	char spare[sizeof(uint64_t)];
	struct node data = undecoded(node, 0, spare);

	style_hex_string(renderer, &data);
}

void style_undecoded_address(struct renderer *renderer, struct node *node)
{
	char spare[sizeof(uint64_t)];
	struct node data = undecoded(node, sizeof(sa_family_t), spare);

	if (!data.value.size)
		return;
	PRINT_LITERAL(renderer->out, ", sa_data=");
	data.is_name = true;
	data.value.is_cut = false;
	render_plain(renderer, &data);
}

void style_zero_padded(struct renderer *renderer, struct node *node)
{
	char text[LONGEST_WORD];

	snprintf(text, sizeof(text), "%#08x", (uint32_t)node->value.number);
	buffer_append_string(renderer->out, text);
}

void style_undecoded_array(struct renderer *renderer, struct node *node)
{
	char spare[sizeof(uint64_t)];
	struct node data = undecoded(node, 0, spare);
	size_t shown = MIN(data.value.size, renderer->options->string_limit);

	buffer_append_char(renderer->out, '[');
	for (size_t i = 0; i < shown; i++) {
		render_comma(renderer);
		print_in_radix(renderer->out, (uint8_t)data.value.bytes[i], 16);
	}
	buffer_append_string(renderer->out, shown < data.value.size ? ", ...]" : "]");
}

void style_option_value(struct renderer *renderer, struct node *node)
{
	const struct tree *tree = &renderer->tree;
	const struct node *given =
		tree_child(tree, node_at(tree, renderer->arguments), "optlen") ?: node;
	const struct node *changed = node_or_null(tree, given->changed) ?: given;
	uint64_t length = MIN(given->value.number, changed->value.number);
	char spare[sizeof(uint64_t)];
	struct node data = undecoded(node, 0, spare);

	if (!renderer->follows_pointers) {
		style_address(renderer, node);
	} else if (length == sizeof(int) && data.value.size == sizeof(int)) {
		buffer_append_char(renderer->out, '[');
		print_signed(renderer->out, (int32_t)word_of_bytes(renderer, &data.value));
		buffer_append_char(renderer->out, ']');
	} else {
		/* Keys are not captured. */
		data.value.is_cut = data.value.size < length;
		render_plain(renderer, &data);
	}
}

/* Only a link-local address has an interface for its scope. */
void style_scope_id(struct renderer *renderer, struct node *node)
{
	struct node *scope = tree_child(&renderer->tree, node, "scope_id");
	struct in6_addr address;

	if (!scope || node->value.size < sizeof(struct sockaddr_in6))
		return;
	memcpy(&address, node->value.bytes + offsetof(struct sockaddr_in6, sin6_addr),
	       sizeof(address));
	if (IN6_IS_ADDR_LINKLOCAL(&address) || IN6_IS_ADDR_MC_LINKLOCAL(&address))
		render_plain(renderer, scope);
	else
		style_unsigned(renderer, scope);
}

void style_interface_bytes(struct renderer *renderer, struct node *node)
{
	/* A name, and a union whose largest member has two words and five bytes. */
	uint32_t size = renderer->event->abi->layout->word_size == sizeof(uint64_t) ? 40 : 32;
	int32_t bytes = (int32_t)node->value.number;

	print_signed(renderer->out, bytes);
	if (bytes <= 0 || (uint32_t)bytes % size || constant_style(renderer) == CONSTANTS_RAW)
		return;
	PRINT_LITERAL(renderer->out, " /* ");
	print_unsigned(renderer->out, (uint32_t)bytes / size);
	PRINT_LITERAL(renderer->out, " * sizeof(struct ifreq) */");
}
