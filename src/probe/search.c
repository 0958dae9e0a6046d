/* From a spec to its spots. */
#include <inttypes.h>

#include "probe/names.h"
#include "probe/statements.h"
#include "probe/variables.h"

const char *spot_address_text(const struct image *image, const struct spot *spot)
{
	const struct elf_symbol *symbol = spot->symbol;

	if (!symbol)
		return arena_format(image->arena, "%#" PRIx64, spot->address);
	return arena_format(image->arena, "%s+0x%" PRIx64,
			    strncmp(symbol->name, "_Z", 2)
				    ? symbol->name
				    : source_name(image->arena, symbol->name),
			    spot->address - symbol->address);
}

static struct error *choose_image(struct search *search, struct prober *prober, const char *binary)
{
	if (binary)
		return image_of_file(prober, binary, &search->image);
	if (!search->module)
		TRY(image_of_vmlinux(prober, &search->image));
	return search->image ? NULL : image_of_running_kernel(prober, &search->image);
}

struct error *search_begin(struct search *search, struct prober *prober,
			   const struct probe_target *target, const char *text, bool is_listing)
{
	*search = (struct search){ .module = target->module };
	TRY(spec_parse(&prober->arena, text, is_listing, &search->spec));
	TRY(choose_image(search, prober, target->binary));
	if (!search->spec.function || search->spec.kind == ON_MARKER)
		return NULL;
	TRY(find_entries(search));

	/* What vmlinux lacks may be in a module. */
	if (!search->spots.size && !target->binary && search->image->binary &&
	    search->image->is_running && !search->spec.file) {
		TRY(image_of_running_kernel(prober, &search->image));
		TRY(find_entries(search));
	}
	return search->spots.size ? NULL : explain_unknown_function(search);
}

void search_deinit(struct search *search)
{
	buffer_deinit(&search->spots);
}

static void keep_spots(struct search *search, bool (*is_kept)(struct search *, struct spot *))
{
	struct spot *kept = BUFFER_ELEMENTS(&search->spots, struct spot);
	size_t count = 0;

	BUFFER_FOR_EACH (struct spot, spot, &search->spots)
		if (is_kept(search, spot))
			kept[count++] = *spot;
	search->spots.size = count * sizeof(*kept);
}

static bool begins_call(struct search *search, struct spot *spot)
{
	return !spot->copy.is_continuation ||
	       (spot->symbol && !strcmp(spot->symbol->name, search->spec.function) &&
		is_fragment_name(spot->symbol->name));
}

static bool has_own_code(struct search *search, struct spot *spot)
{
	return spot->symbol && !copy_is_inlined(&spot->copy) && begins_call(search, spot);
}

static const char *refusal(struct image *image, struct spot *spot)
{
	return image->is_kernel ? kernel_refusal(image, spot->address)
				: instruction_refusal(image, spot);
}

static bool is_allowed(struct search *search, struct spot *spot)
{
	const char *reason = refusal(search->image, spot);

	if (reason && !search->image->is_kernel)
		say("leaving out %s: %s", spot_address_text(search->image, spot), reason);
	return !reason;
}

static struct error *find_offsets(struct search *search)
{
	keep_spots(search, has_own_code);
	if (!search->spots.size)
		return failure(
			"cannot probe %s: the function is inlined wherever it is called; name a "
			"line instead",
			search->spec.place);
	BUFFER_FOR_EACH (struct spot, spot, &search->spots) {
		TRY(check_boundary(search, spot));
		spot->kind = SPOT_INSIDE;
		spot->address += search->spec.number;
		spot->view = LAST_VIEW;
	}
	return NULL;
}

/* Go runs a function's entry again when it has grown the stack. */
static void skip_prologue_if_needed(struct image *image, struct spot *entry)
{
	if (!entry->has_dwarf || copy_is_inlined(&entry->copy) ||
	    (!die_is_in_go(&entry->copy.die) && !parameters_wait_for_prologue(image, entry)))
		return;

	uint64_t address = end_of_prologue(&entry->copy);
	if (address && !is_jumped_to(image, entry->symbol, address, address))
		entry->address = address;
}

static struct error *find_spots(struct search *search)
{
	switch (search->spec.kind) {
	case ON_MARKER:
		return find_markers(search);
	case ON_LINES:
	case ON_PATTERN:
		return find_lines(search);
	case ON_OFFSET:
		return find_offsets(search);
	default:
		break;
	}
	if (search->spec.kind == ON_ENTRY)
		add_repeated_entries(search);
	keep_spots(search, begins_call);
	if (!search->spots.size)
		return failure(
			"cannot probe '%s': the compiler has left no trace of where its calls "
			"begin; name a line instead",
			search->spec.place);
	if (search->spec.kind == ON_RETURN)
		return find_returns(search);
	BUFFER_FOR_EACH (struct spot, spot, &search->spots)
		skip_prologue_if_needed(search->image, spot);
	return NULL;
}

static struct error *refuse(struct search *search, const char *reason)
{
	return failure("cannot probe '%s': %s", search->spec.place, reason);
}

/* A kernel function is often inlined into __init code too, and those copies are just left out. */
struct error *search_finish(struct search *search)
{
	const char *reason = NULL;

	TRY(find_spots(search));
	BUFFER_FOR_EACH (struct spot, spot, &search->spots)
		reason = reason ?: refusal(search->image, spot);
	if (reason && !search->is_glob && !search->image->is_kernel)
		return refuse(search, reason);
	keep_spots(search, is_allowed);
	tell_of_doubts(search);
	return search->spots.size ? NULL : refuse(search, reason);
}
