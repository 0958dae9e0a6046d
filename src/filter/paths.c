#include "filter/paths.h"

#include <stdlib.h>

#include "base/memory.h"
#include "decode/decode.h"
#include "event/flatten.h"

/* A file that the command has yet to create resolves as far as its directories exist. */
static char *resolve(const char *path)
{
	char *resolved = realpath(path, NULL);
	const char *slash = strrchr(path, '/');

	if (resolved || !strcmp(path, "."))
		return resolved;

	AUTO_FREE char *parent = slash ? format_string("%.*s", (int)(slash - path), path) : NULL;
	AUTO_FREE char *directory = resolve(!parent ? "." : *parent ? parent : "/");
	const char *name = slash ? slash + 1 : path;

	if (!directory)
		return NULL;
	return format_string("%s%s%s", directory, *name && directory[1] ? "/" : "", name);
}

char *path_set_add(struct path_set *set, const char *path)
{
	char *resolved = resolve(path);

	buffer_append(&set->names, path, strlen(path) + 1);
	if (resolved && strcmp(resolved, path) != 0) {
		buffer_append(&set->names, resolved, strlen(resolved) + 1);
		return resolved;
	}
	free(resolved);
	return NULL;
}

void path_set_deinit(struct path_set *set)
{
	buffer_deinit(&set->names);
	buffer_deinit(&set->fds.listed);
}

static bool contains(const struct path_set *set, const char *bytes, size_t size)
{
	const char *end = set->names.bytes + set->names.size;

	for (const char *name = set->names.bytes; name < end; name += strlen(name) + 1)
		if (strlen(name) == size && !memcmp(name, bytes, size))
			return true;
	return false;
}

struct matcher {
	struct value_sink sink;
	const struct path_set *set;
	bool has_matched;
};

static void match_value(struct value_sink *sink, const struct value *value)
{
	struct matcher *matcher = container_of(sink, struct matcher, sink);
	const struct type *type = value->type;

	/* The strings in a list, such as execve's arguments, have no name. */
	if (value->kind == VALUE_STRING && type->kind == TYPE_STRING && type->is_name &&
	    value->name && !value->is_cut)
		matcher->has_matched |= contains(matcher->set, value->bytes, value->size);
	else if (value->kind == VALUE_INTEGER && type->meaning == MEANING_FD && value->bytes)
		matcher->has_matched |= contains(matcher->set, value->bytes,
						 size_without_deleted(value->bytes, value->size));
	if (value->kind == VALUE_INTEGER && type->meaning == MEANING_FD)
		matcher->has_matched |= fd_set_has(&matcher->set->fds, (int32_t)value->number);
}

static void ignore_value(struct value_sink *sink UNUSED, const struct value *value UNUSED)
{
}

bool path_set_matches(const struct path_set *set, const struct event *event)
{
	static const struct limits captured = { 0, UINT32_MAX, UINT32_MAX, DETAIL_LISTED_FDS };
	struct matcher matcher = { { match_value, ignore_value }, set };

	decode_arguments(event, &captured, &matcher.sink);
	return matcher.has_matched;
}
