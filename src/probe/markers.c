#include <fnmatch.h>

#include "base/suggest.h"
#include "probe/marker.h"
#include "probe/spot.h"

enum {
	NOTE_MARKER = 3
};

static const char *take_string(const char **at, const char *end)
{
	const char *start = *at, *nul = start ? memchr(start, '\0', end - start) : NULL;

	*at = nul ? nul + 1 : NULL;
	return nul ? start : NULL;
}

void read_markers(const struct binary *binary, struct buffer *markers)
{
	Elf_Data *notes = elf_getdata(elf_section(binary->elf, ".note.stapsdt"), NULL);
	size_t name, start;
	GElf_Nhdr note;

	for (size_t next = 0; notes && (next = gelf_getnote(notes, next, &note, &name, &start));) {
		const char *at = (const char *)notes->d_buf + start, *end = at + note.n_descsz;
		struct {
			uint64_t address, base, semaphore;
		} head;

		if (note.n_type != NOTE_MARKER || note.n_descsz < sizeof(head))
			continue;
		memcpy(&head, at, sizeof(head));
		at += sizeof(head);

		struct marker marker = { .address = head.address, head.semaphore };
		marker.provider = take_string(&at, end);
		marker.name = take_string(&at, end);
		marker.arguments = take_string(&at, end);
		if (marker.arguments && binary_bytes(binary, marker.address, 1))
			BUFFER_PUSH(markers, marker);
	}
}

struct error *find_markers(struct search *search)
{
	const struct image *image = search->image;
	const struct probe_spec *spec = &search->spec;
	struct suggestion nearest = { .typed = spec->place };
	AUTO_BUFFER struct buffer markers = { 0 };

	if (image->is_kernel)
		return usage_error("'%s' is a program's marker; put -x BINARY before it",
				   spec->place);
	read_markers(image->binary, &markers);
	BUFFER_FOR_EACH (const struct marker, marker, &markers) {
		struct spot spot = { SPOT_MARKER,
				     marker->name,
				     marker->address,
				     LAST_VIEW,
				     symbol_at(image->symbols, marker->address),
				     .detail = marker->arguments,
				     marker->semaphore };

		suggestion_consider(&nearest, arena_format(image->arena, "%%sdt_%s:%s",
							   marker->provider, marker->name));
		if (fnmatch(spec->pattern, marker->provider, 0) ||
		    fnmatch(spec->function, marker->name, 0))
			continue;
		spot.has_dwarf = function_at(image->binary, spot.address, &spot.copy);
		BUFFER_PUSH(&search->spots, spot);
	}
	if (search->spots.size)
		return NULL;
	return failure("no marker '%s' in %s%s (list them: calltap probe %s-F '%%*')", spec->place,
		       image->name,
		       nearest.best
			       ? arena_format(image->arena, "; did you mean '%s'?", nearest.best)
			       : "",
		       image_option(image));
}
