#include "probe/names.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/memory.h"
#include "probe/spec.h"
#include "symbols/symbols.h"

static char *remove_spaces(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++)
		if (!isspace((unsigned char)*from))
			*to++ = *from;
	*to = '\0';
	return text;
}

char *without_spaces(struct arena *arena, const char *text)
{
	return remove_spaces(arena_format(arena, "%s", text));
}

/* Takes out template arguments and ABI tags. */
static char *remove_brackets(char *text)
{
	char *to = text;
	int depth = 0;

	if (strstr(text, "operator"))
		return text;
	for (const char *from = text; *from; from++) {
		depth += *from == '<' || *from == '[';
		if (!depth)
			*to++ = *from;
		depth -= depth && (*from == '>' || *from == ']');
	}
	*to = '\0';
	return text;
}

static size_t stem_length(const char *name)
{
	static const char *const endings[] = { "isra", "constprop", "part",	  "cold",
					       "llvm", "lto_priv",  "localalias", "specialized" };

	for (const char *dot = name; (dot = strchr(dot, '.')); dot++)
		for (size_t i = 0; i < COUNT_OF(endings); i++)
			if (identifier_length(dot + 1) == strlen(endings[i]) &&
			    !strncmp(dot + 1, endings[i], strlen(endings[i])))
				return dot - name;
	return strlen(name);
}

bool is_clone_name(const char *name)
{
	return strstr(name, ".isra") || strstr(name, ".constprop") || strstr(name, ".part.") ||
	       strstr(name, ".specialized");
}

bool is_fragment_name(const char *name)
{
	const char *ending = name + stem_length(name);

	return strstr(ending, ".cold") || strstr(ending, ".part") || !strncmp(name, "__pfx_", 6) ||
	       !strncmp(name, "__cfi_", 6);
}

/* It need not be typed, so it is left out on both sides. */
static char *remove_anonymous_namespaces(char *name)
{
	static const char anonymous[] = "(anonymousnamespace)::";

	for (char *at; (at = strstr(name, anonymous));)
		memmove(at, at + strlen(anonymous), strlen(at + strlen(anonymous)) + 1);
	return name;
}

struct name_pattern name_pattern_for(struct arena *arena, const char *typed)
{
	struct name_pattern pattern = { typed = remove_anonymous_namespaces(
						without_spaces(arena, typed)) };
	const char *call_operator = strstr(typed, "operator()");
	bool is_operator = strstr(typed, "operator");

	pattern.has_parameters = strchr(call_operator ? strchr(call_operator, ')') : typed, '(');
	pattern.is_glob = strpbrk(typed, "*?[") && !pattern.has_parameters && !is_operator;
	if (pattern.is_glob || is_operator || strchr(typed, '.') || !strncmp(typed, "_Z", 2))
		return pattern;

	char *last = remove_brackets(without_spaces(arena, typed));
	last = strsep(&last, "(");
	last = strrchr(last, ':') ? strrchr(last, ':') + 1 : last;
	pattern.identifier = last + (*last == '~');
	return pattern;
}

static bool is_same(const struct name_pattern *pattern, const char *name)
{
	return pattern->is_glob ? !fnmatch(pattern->text, name, 0) : !strcmp(pattern->text, name);
}

static bool matches_in_any_scope(const struct name_pattern *pattern, const char *name)
{
	while (!is_same(pattern, name)) {
		name += strcspn(name, ":(<");
		if (strncmp(name, "::", 2) != 0)
			return false;
		name += 2;
	}
	return true;
}

static bool matches_demangled(const struct name_pattern *pattern, char *name)
{
	char *qualifier = strstr(remove_anonymous_namespaces(remove_spaces(name)), ")const");

	if (matches_in_any_scope(pattern, name))
		return true;
	if (qualifier && pattern->has_parameters && strrchr(name, ')'))
		strrchr(name, ')')[1] = '\0';
	return matches_in_any_scope(pattern, name) ||
	       matches_in_any_scope(pattern, remove_brackets(name));
}

bool name_matches(const struct name_pattern *pattern, const char *name)
{
	if (pattern->identifier && !strstr(name, pattern->identifier))
		return false;
	if (is_same(pattern, name))
		return true;

	AUTO_FREE char *stem = format_string("%.*s", (int)stem_length(name), name);
	AUTO_FREE char *demangled = demangle(stem, pattern->has_parameters);
	return matches_demangled(pattern, demangled ?: stem);
}

const char *source_name(struct arena *arena, const char *name)
{
	const char *stem = arena_format(arena, "%.*s", (int)stem_length(name), name);
	AUTO_FREE char *demangled = demangle(stem, false);

	return demangled ? arena_format(arena, "%s", demangled) : stem;
}

bool path_matches(const char *typed, const char *path)
{
	while (!strncmp(typed, "./", 2) || !strncmp(typed, "../", 3))
		typed = strchr(typed, '/') + 1;
	if (strlen(typed) > strlen(path))
		return *path && *path != '/' && path_matches(path, typed);

	const char *tail = path + strlen(path) - strlen(typed);
	return !strcmp(tail, typed) && (tail == path || tail[-1] == '/');
}
