/* The sets that strace's qualifiers take. */
#include <strings.h>

#include "cli/strace/flags.h"
#include "wire/control.h"

typedef struct error *item_function(void *set, char *item);

/* Adds a list's items to an empty set, and says whether the opposite of that is meant. */
static struct error *read_set(const char *text, const char *noun, item_function *add, void *set,
			      bool *is_inverted)
{
	/* In double quotes, a shell keeps the backslash that protects `!`. */
	for (*is_inverted = false; *text == '!' || !strncmp(text, "\\!", 2); text++)
		*is_inverted ^= *text == '!';
	*is_inverted ^= !strcmp(text, "all");
	if (!strcmp(text, "all") || !strcmp(text, "none"))
		return NULL;
	if (!text[strspn(text, ", ")])
		return usage_error("invalid %s '%s'; give a list, or all or none", noun, text);

	AUTO_FREE char *list = format_string("%s", text);
	for (char *rest = list, *item; (item = strtok_r(rest, ", ", &rest));)
		TRY(add(set, item));
	return NULL;
}

struct word_set {
	const char *noun;
	const struct set_word *words;
	uint64_t bits;
};

static struct error *add_word(void *context, char *item)
{
	struct word_set *set = context;
	AUTO_BUFFER struct buffer known = { 0 };

	for (const struct set_word *word = set->words; word->word; word++) {
		if (!strcasecmp(word->word, item)) {
			set->bits |= word->bits;
			return NULL;
		}
		buffer_append_string(&known, known.size ? ", " : "");
		buffer_append_string(&known, word->word);
	}
	return usage_error("invalid %s '%s'; choose from %.*s", set->noun, item, (int)known.size,
			   known.bytes);
}

struct error *read_word_set(const char *text, const char *noun, const struct set_word *words,
			    uint64_t *bits)
{
	struct word_set set = { noun, words };
	uint64_t all = 0;
	bool is_inverted;

	TRY(read_set(text, noun, add_word, &set, &is_inverted));
	for (; words->word; words++)
		all |= words->bits;
	*bits = is_inverted ? all & ~set.bits : set.bits;
	return NULL;
}

struct signal_set {
	const struct constant_set *names;
	uint64_t bits;
};

static struct error *add_signal(void *context, char *item)
{
	struct signal_set *set = context;
	const char *name = item + (strncasecmp(item, "SIG", strlen("SIG")) ? 0 : strlen("SIG"));
	char *end;
	uint64_t number = strtoul(item, &end, 10);

	if (*end)
		number = 0;
	for (uint32_t i = 0; i < set->names->count; i++)
		if (!strcasecmp(set->names->constants[i].short_name.text, name))
			number = set->names->constants[i].value;
	if (!number || number > SIGNAL_COUNT)
		return usage_error("invalid signal '%s' (list them: kill -l)", item);
	set->bits |= 1ULL << (number - 1);
	return NULL;
}

struct error *read_signal_set(const char *text, struct abi_set *abis, uint64_t *bits)
{
	bool is_inverted;

	TRY(abi_set_wait(abis));

	struct signal_set set = { abis->abis[host_abis[0]]->signal->constants };
	TRY(read_set(text, "signal", add_signal, &set, &is_inverted));
	*bits = is_inverted ? ~set.bits : set.bits;
	return NULL;
}

static struct error *add_fd(void *listed, char *item)
{
	char *end;
	unsigned long number = strtoul(item, &end, 10);
	uint32_t fd = (uint32_t)number;

	if (*end || number > INT32_MAX)
		return usage_error("invalid descriptor '%s'; give numbers such as 1,2", item);
	BUFFER_PUSH(listed, fd);
	return NULL;
}

struct error *read_fd_set(const char *text, struct fd_set *fds)
{
	fds->listed.size = 0;
	return read_set(text, "descriptor", add_fd, &fds->listed, &fds->is_inverted);
}

struct call_set {
	struct abi_set *abis;
	struct selection *selection;
};

/* These classes were named before `%` came in. */
static bool is_old_class(const char *name)
{
	static const char *const names[] = { "file", "process", "network", "signal",
					     "ipc",  "desc",	"memory" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (!strcmp(names[i], name))
			return true;
	return false;
}

/* Takes "@64", "@32" or "@x32" off the item, and gives the word size that it asks for, or 0. */
static struct error *take_personality(char *item, unsigned *word_size)
{
	/* No described ABI stands for x32. */
	static const unsigned sizes[] = { 8, 4, 1 };
	char *mark = strrchr(item, '@');
	unsigned choice;

	*word_size = 0;
	if (!mark)
		return NULL;
	TRY(parse_choice("'@' after a syscall", mark + 1, "64|32|x32", &choice));
	*word_size = sizes[choice];
	*mark = '\0';
	return NULL;
}

static struct error *add_calls(void *context, char *item)
{
	struct call_set *set = context;
	struct selection named = { 0 };
	size_t marks = strspn(item, "?");
	unsigned word_size;

	TRY(take_personality(item, &word_size));

	AUTO_FREE char *name =
		format_string("%s%s", is_old_class(item + marks) ? "%" : "", item + marks);
	struct error *error = selection_add_item(&named, set->abis, name, true);
	if (error && !marks)
		return error;
	error_destroy(error);
	for (int abi = 0; abi < ABI_COUNT; abi++)
		for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
			if (!word_size || word_size == abi_layouts[abi].word_size)
				set->selection->is_selected[abi][slot] |=
					named.is_selected[abi][slot];
	return NULL;
}

struct error *read_call_set(const char *text, struct abi_set *abis, struct selection *selection)
{
	bool is_inverted;

	*selection = (struct selection){ .has_list = true };
	TRY(read_set(text, "system call", add_calls, &(struct call_set){ abis, selection },
		     &is_inverted));
	for (int abi = 0; abi < ABI_COUNT; abi++)
		for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
			selection->is_selected[abi][slot] ^= is_inverted;
	return NULL;
}
