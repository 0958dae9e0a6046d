/* From spots to sites. */
#include "probe/sites.h"

#include "base/memory.h"
#include "probe/argument.h"

/* An argument may be missing from some copies of a function, or from some that a glob matches. */
struct attempt {
	struct error *first_error;
	bool has_worked;
};

static void add_argument(struct arena *arena, struct buffer *arguments, struct argument argument)
{
	const char *label = argument.label;

	/* Labels are keys in JSON. */
	for (size_t i = 0, repeats = 1; i < BUFFER_COUNT(arguments, struct argument); i++) {
		if (!strcmp(BUFFER_ELEMENTS(arguments, struct argument)[i].label, argument.label))
			argument.label = arena_format(arena, "%s_%zu", label, ++repeats);
	}
	BUFFER_PUSH(arguments, argument);
}

static struct error *add_variables(struct scene *scene, const char *text, struct buffer *arguments)
{
	if (spot_is_return(&scene->spot))
		return usage_error(
			"%s are gone when %s returns; ask for them in a probe on the entry", text,
			scene->spot.name);
	if (!scene->is_described)
		return lacks_debug_information(scene->image, text);
	BUFFER_FOR_EACH (const struct variable, variable, &scene->variables)
		if (variable->name && (variable->is_parameter || !strcmp(text, "$vars")))
			add_argument(scene->image->arena, arguments,
				     argument_of_variable(scene, variable));
	return NULL;
}

static struct error *add_text(const struct search *search, struct scene *scene, const char *text,
			      struct buffer *arguments)
{
	struct arena *arena = scene->image->arena;
	struct argument argument = { 0 };

	if (!strcmp(text, "$params") || !strcmp(text, "$vars"))
		return add_variables(scene, text, arguments);

	struct error *error = evaluate_argument(scene, search->spec.place, text, &argument);
	if (error)
		argument = (struct argument){ argument.label, c_void(arena),
					      storage_absent(arena, UNAVAILABLE, 0) };
	add_argument(arena, arguments, argument);
	return error;
}

static void gather_arguments(const struct search *search, struct scene *scene,
			     struct attempt *attempts, struct buffer *arguments)
{
	const struct probe_spec *spec = &search->spec;
	bool is_return = spot_is_return(&scene->spot);

	if (!spec->argument_count && !(is_return && scene->result && scene->result->kind == C_VOID))
		error_destroy(
			add_text(search, scene, is_return ? "$retval" : "$params", arguments));
	for (size_t i = 0; i < spec->argument_count; i++) {
		struct error *error = add_text(search, scene, spec->arguments[i], arguments);

		attempts[i].has_worked |= !error;
		if (attempts[i].first_error)
			error_destroy(error);
		else
			attempts[i].first_error = error;
	}
}

static void set_parameters(const struct scene *scene, const struct buffer *arguments,
			   struct site *site)
{
	struct arena *arena = scene->image->arena;
	uint32_t count = BUFFER_COUNT(arguments, struct argument);
	struct field *fields = arena_allocate(arena, count * sizeof(*fields));
	struct fetch *fetches = arena_allocate(arena, count * sizeof(*fetches));

	for (uint32_t i = 0; i < count; i++)
		make_parameter(scene, &BUFFER_ELEMENTS(arguments, struct argument)[i], &fields[i],
			       &fetches[i]);
	site->point.parameters =
		ARENA_NEW(arena, struct type, TYPE_STRUCT, .count = count, .fields = fields);
	site->fetches = fetches;
}

/* The kernel gives no kprobe to a notrace function, as the body of many a syscall is. */
static bool needs_breakpoint(const struct search *search, const struct spot *spot)
{
	enum {
		DEBUG_REGISTERS = 4
	};

	return !search->is_glob && spot->kind != SPOT_AFTER_RETURN &&
	       BUFFER_COUNT(&search->spots, struct spot) <= DEBUG_REGISTERS &&
	       is_known_notrace(search->image, spot->symbol);
}

/* The kernel takes a symbol only if it has just one of that name. */
static struct error *place_in_kernel(const struct search *search, const struct spot *spot,
				     struct site *site)
{
	const struct elf_symbol *symbol = spot->symbol;
	struct image *image = search->image;

	site->kind = spot->kind == SPOT_AFTER_RETURN ? SITE_KERNEL_RETURN : SITE_KERNEL;
	site->is_optional |= BUFFER_COUNT(&search->spots, struct spot) > 1;
	if (needs_breakpoint(search, spot))
		site->kind = SITE_BREAKPOINT;
	if (image->prober->is_only_asking ||
	    (site->kind != SITE_BREAKPOINT &&
	     count_kernel_functions(image->prober, symbol->name, NULL) == 1)) {
		site->target = symbol->name;
		site->offset = spot->address - symbol->address;
		return NULL;
	}
	site->offset = kernel_address(image, spot->address);
	if (site->offset)
		return NULL;
	return failure("cannot tell which '%s' in the kernel is meant; that needs root, and "
		       "kernel.kptr_restrict below 2",
		       symbol->name);
}

static struct error *place_in_file(const struct image *image, const struct spot *spot,
				   struct site *site)
{
	site->kind = spot->kind == SPOT_AFTER_RETURN ? SITE_USER_RETURN : SITE_USER;
	site->target = image->binary->path;
	if (binary_bytes(image->binary, spot->address, 1) &&
	    binary_offset_of(image->binary, spot->address + spot->skid, &site->offset) &&
	    (!spot->semaphore ||
	     binary_offset_of(image->binary, spot->semaphore, &site->semaphore)))
		return NULL;
	return failure(
		"'%s' does not hold the code of %s; name the program itself, not its debug file",
		image->name, spot->name);
}

static struct error *make_site(const struct search *search, const struct spot *spot,
			       struct attempt *attempts, struct site *site)
{
	struct image *image = search->image;
	const char *name =
		arena_format(image->arena, "probe:%s%s", search->spec.name ?: spot->name,
			     spot_is_return(spot) && !search->spec.name ? "__return" : "");
	AUTO_BUFFER struct buffer arguments = { 0 };
	AUTO_SCENE struct scene scene;

	*site = (struct site){ { POINT_PROBE, *harmless_name(image->arena, name) },
			       .is_optional = search->is_glob };
	scene_init(&scene, image, spot);
	gather_arguments(search, &scene, attempts, &arguments);
	set_parameters(&scene, &arguments, site);
	return image->is_kernel ? place_in_kernel(search, spot, site)
				: place_in_file(image, spot, site);
}

struct error *make_sites(const struct search *search, struct buffer *sites)
{
	size_t count = search->spec.argument_count;
	AUTO_FREE struct attempt *attempts = allocate((count + 1) * sizeof(*attempts));
	struct error *error = NULL;

	BUFFER_FOR_EACH (const struct spot, spot, &search->spots) {
		struct site site;

		if ((error = make_site(search, spot, attempts, &site)))
			break;
		BUFFER_PUSH(sites, site);
	}
	for (size_t i = 0; i < count; i++) {
		if (error || attempts[i].has_worked)
			error_destroy(attempts[i].first_error);
		else
			error = attempts[i].first_error;
	}
	return error;
}

struct error *probe_resolve(struct prober *prober, const struct probe_target *target,
			    const char *spec, struct buffer *sites)
{
	AUTO_SEARCH struct search search;

	TRY(search_begin(&search, prober, target, spec, false));
	TRY(search_finish(&search));
	return make_sites(&search, sites);
}
