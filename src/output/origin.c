#include "output/origin.h"

#include "output/json_values.h"
#include "output/print.h"

void print_json_origin(struct buffer *out, const struct trace_info *info)
{
	const char *host = info->system.nodename;

	PRINT_LITERAL(out, ",\"host\":");
	print_json_string(out, host, strlen(host));
	PRINT_LITERAL(out, ",\"start_ns\":");
	print_unsigned(out, info->start_time);
	PRINT_LITERAL(out, ",\"start_unix_ns\":");
	print_unsigned(out, info->start_wall_time);
}

bool add_json_origin(struct buffer *lines, const struct trace_info *info)
{
	const char *closer = lines->size ? memmem(lines->bytes, lines->size, "}\n", 2) : NULL;
	AUTO_BUFFER struct buffer rest = { 0 };

	if (!closer)
		return false;
	buffer_append(&rest, closer, (size_t)(lines->bytes + lines->size - closer));
	buffer_commit(lines, closer);
	print_json_origin(lines, info);
	buffer_append(lines, rest.bytes, rest.size);
	return true;
}
