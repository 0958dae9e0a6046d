#include "probe/statements.h"

#include "probe/loops.h"
#include "probe/names.h"

/* A unit's line table, which libdw sorts by address. */
struct table {
	Dwarf_Die unit;
	Dwarf_Lines *rows;
	size_t count;
};

struct row {
	uint64_t address;
	int line, column;
	const char *path;
	bool is_statement, ends_prologue, ends_code;
};

static struct table table_of(Dwarf_Die *die)
{
	struct table table = { 0 };

	if (!dwarf_diecu(die, &table.unit, NULL, NULL) ||
	    dwarf_getsrclines(&table.unit, &table.rows, &table.count))
		table.count = 0;
	return table;
}

/* Past the table's end, the address is the highest there is. */
static struct row row_at(const struct table *table, size_t index)
{
	Dwarf_Line *line = index < table->count ? dwarf_onesrcline(table->rows, index) : NULL;
	struct row row = { UINT64_MAX, .path = dwarf_linesrc(line, NULL, NULL) ?: "" };

	dwarf_lineaddr(line, &row.address);
	dwarf_lineno(line, &row.line);
	dwarf_linecol(line, &row.column);
	dwarf_linebeginstatement(line, &row.is_statement);
	dwarf_lineprologueend(line, &row.ends_prologue);
	dwarf_lineendsequence(line, &row.ends_code);
	row.is_statement &= !row.ends_code && row.line > 0;
	return row;
}

static size_t first_row_from(const struct table *table, uint64_t address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		struct row row = row_at(table, middle);

		if (row.address < address || (row.address == address && row.ends_code))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* One table may spell a file's directory in several ways. */
static bool is_same_file(const char *a, const char *b)
{
	return !strcmp(basename(a), basename(b));
}

/* Of the functions whose code is at that address, the one that begins nearest above the line. */
static bool find_owner(const struct function_copy *outer, const struct row *row,
		       struct function_copy *owner)
{
	AUTO_BUFFER struct buffer copies = { 0 };
	Dwarf_Die die = outer->outer;
	uint64_t nearest = 0;

	BUFFER_PUSH(&copies, *outer);
	inlined_at(&die, row->address, &copies);
	BUFFER_FOR_EACH (struct function_copy, copy, &copies) {
		/* Go says in which line a function begins only from 1.20 on. */
		uint64_t line = die_number(&copy->die, DW_AT_decl_line, 1);

		if (line <= (uint64_t)row->line && line >= nearest &&
		    is_same_file(die_source_file(&copy->die), row->path)) {
			nearest = line;
			*owner = *copy;
		}
	}
	return nearest;
}

struct collector {
	const struct search *search;
	struct buffer *listings;
	/* NULL when lines are asked for by file. */
	struct spot *entry;
};

static struct listing *listing_for(const struct collector *collector, struct table *table,
				   const char *path)
{
	struct spot *entry = collector->entry;
	struct listing listing = { path, die_string(&table->unit, DW_AT_comp_dir),
				   entry ? entry->name : NULL,
				   entry ? (int)die_number(&entry->copy.die, DW_AT_decl_line, 0)
					 : 0 };

	BUFFER_FOR_EACH (struct listing, known, collector->listings)
		if (known->origin == listing.origin && is_same_file(known->path, path) &&
		    (entry ? !strcmp(known->function, entry->name)
			   : path_matches(path, known->path) || path_matches(known->path, path)))
			return known;
	BUFFER_PUSH(collector->listings, listing);
	return (struct listing *)(collector->listings->bytes + collector->listings->size) - 1;
}

static void collect_row(const struct collector *collector, const struct function_copy *outer,
			struct table *table, size_t index)
{
	struct row row = row_at(table, index);
	struct spot *entry = collector->entry;
	struct statement statement = { row.line, row.address, .column = row.column };

	if (!row.is_statement ||
	    !(entry ? is_same_file(die_source_file(&entry->copy.die), row.path)
		    : path_matches(collector->search->spec.file, row.path)) ||
	    !find_owner(outer, &row, &statement.owner) ||
	    (entry && statement.owner.die.addr != entry->copy.die.addr))
		return;
	statement.view = index - first_row_from(table, row.address);
	BUFFER_PUSH(&listing_for(collector, table, row.path)->statements, statement);
}

/* `function` is `outer`, or is inlined in it. */
static void collect(const struct collector *collector, struct function_copy *function)
{
	struct function_copy outer = { function->outer, function->outer };
	struct table table = table_of(&outer.die);
	Dwarf_Addr base, start, end;

	if (!copy_is_inlined(function))
		outer = *function;
	for (size_t i = first_row_from(&table, function->entry);
	     row_at(&table, i).address == function->entry && i < table.count; i++)
		collect_row(collector, &outer, &table, i);
	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&function->die, next, &base, &start, &end)) > 0;)
		for (size_t i = first_row_from(&table, start); row_at(&table, i).address < end; i++)
			collect_row(collector, &outer, &table, i);
}

static bool collect_function(struct function_copy *function, void *collector)
{
	collect(collector, function);
	return false;
}

static bool uses_file(Dwarf_Die *unit, const char *typed)
{
	Dwarf_Files *files;
	size_t count;

	if (dwarf_getsrcfiles(unit, &files, &count))
		return false;
	for (size_t i = 0; i < count; i++)
		if (path_matches(typed, dwarf_filesrc(files, i, NULL, NULL) ?: ""))
			return true;
	return false;
}

static void collect_file(struct collector *collector)
{
	const struct image *image = collector->search->image;
	const char *file = collector->search->spec.file;
	struct function_search search = { image->binary, collect_function, collector, true };
	bool is_found = false;

	/* Reading every unit's table is slow, and most files that are asked for are a unit's own.
	 */
	FOR_EACH_UNIT (unit, image_dwarf(image)) {
		if (is_same_file(dwarf_diename(&unit) ?: "", file) && uses_file(&unit, file)) {
			functions_in_unit(&search, &unit);
			is_found = true;
		}
	}
	FOR_EACH_UNIT (unit, is_found && image->is_kernel ? NULL : image_dwarf(image))
		if (!is_same_file(dwarf_diename(&unit) ?: "", file) && uses_file(&unit, file))
			functions_in_unit(&search, &unit);
}

struct error *find_listings(const struct search *search, struct buffer *listings)
{
	struct collector collector = { search, listings };
	const struct image *image = search->image;

	if (!search->spec.function)
		collect_file(&collector);
	BUFFER_FOR_EACH (struct spot, entry, &search->spots) {
		collector.entry = entry;
		if (entry->has_dwarf)
			collect(&collector, &entry->copy);
	}
	BUFFER_FOR_EACH (struct listing, listing, listings)
		keep_line_beginnings(image, &listing->statements);
	if (listings->size)
		return NULL;
	if (search->spec.function || !image_dwarf(image))
		return lacks_debug_information(image, "a source line");
	return failure("no code in %s comes from a file '%s'; check its name, or name a function",
		       image->name, search->spec.file);
}

void listings_deinit(struct buffer *listings)
{
	BUFFER_FOR_EACH (struct listing, listing, listings)
		buffer_deinit(&listing->statements);
	buffer_deinit(listings);
}

static bool is_same_function(struct function_copy *a, struct function_copy *b)
{
	return die_origin(&a->die).addr == die_origin(&b->die).addr;
}

/* A mark may stand before the copy's code, on an instruction of the caller. */
static bool is_further_entry(const struct search *search, struct function_copy *copy,
			     uint64_t address)
{
	AUTO_BUFFER struct buffer copies = { 0 };
	struct function_copy *holder = NULL;

	inlined_at(&copy->outer, address, &copies);
	BUFFER_FOR_EACH (struct function_copy, each, &copies) {
		if (!is_same_function(each, copy))
			continue;
		if (each->entry == address)
			return false;
		holder = each;
	}
	if (holder)
		return holder->die.addr == copy->die.addr;
	BUFFER_FOR_EACH (struct spot, other, &search->spots)
		if (other->copy.outer.addr == copy->outer.addr &&
		    other->copy.die.addr != copy->die.addr && is_same_function(&other->copy, copy))
			return false;
	return true;
}

/* gcc marks each inlined call with a statement at the function's name. */
static void find_repeated_entries(const struct search *search, struct spot entry,
				  struct buffer *spots)
{
	struct function_copy *copy = &entry.copy;
	struct table table = table_of(&copy->outer);
	int line = (int)die_number(&copy->die, DW_AT_decl_line, 0);
	int column = (int)die_number(&copy->die, DW_AT_decl_column, 0);
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     column && (next = dwarf_ranges(&copy->outer, next, &base, &start, &end)) > 0;) {
		struct row row;

		for (size_t i = first_row_from(&table, start);
		     (row = row_at(&table, i)).address < end; i++) {
			if (!row.is_statement || row.line != line || row.column != column ||
			    row.address == copy->entry || row.address == entry.address ||
			    !is_same_file(row.path, die_source_file(&copy->die)) ||
			    !is_further_entry(search, copy, row.address))
				continue;
			entry.address = row.address;
			entry.view = i - first_row_from(&table, row.address);
			entry.symbol = symbol_at(search->image->symbols, row.address);
			if (entry.symbol)
				BUFFER_PUSH(spots, entry);
		}
	}
}

static bool has_spot_of(const struct buffer *spots, const struct function_copy *copy,
			const struct loop *loop)
{
	BUFFER_FOR_EACH (const struct spot, spot, spots)
		if (spot->copy.die.addr == copy->die.addr && loop_holds(loop, spot->address))
			return true;
	return false;
}

/* To clang, a call in a loop's peeled turn and that in the loop itself are one copy. */
static void find_entries_in_loops(const struct search *search, struct spot entry,
				  struct buffer *spots)
{
	AUTO_LOOPS struct loops loops = { search->image };
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&entry.copy.die, next, &base, &start, &end)) > 0;) {
		const struct loop *loop = loop_at(&loops, start);

		/* A loop whose branch is the function's own is no call of it. */
		if (!loop || dwarf_haspc(&entry.copy.die, loop->last) > 0 ||
		    has_spot_of(&search->spots, &entry.copy, loop) ||
		    has_spot_of(spots, &entry.copy, loop))
			continue;
		entry.address = start;
		entry.symbol = loops.function;
		BUFFER_PUSH(spots, entry);
	}
}

void add_repeated_entries(struct search *search)
{
	AUTO_BUFFER struct buffer spots = { 0 };

	BUFFER_FOR_EACH (struct spot, entry, &search->spots) {
		if (!copy_is_inlined(&entry->copy) || entry->copy.is_continuation)
			continue;
		if (function_marks_statements(&entry->copy.outer))
			find_repeated_entries(search, *entry, &spots);
		else if (function_is_optimized_by_llvm(&entry->copy.outer))
			find_entries_in_loops(search, *entry, &spots);
	}
	if (spots.size)
		buffer_append(&search->spots, spots.bytes, spots.size);
}

int line_sharing_address(const struct statement *statement)
{
	Dwarf_Die outer = statement->owner.outer;
	struct table table = table_of(&outer);
	size_t first = first_row_from(&table, statement->address);
	const char *path = row_at(&table, first + statement->view).path;
	int line = 0;

	for (size_t i = first; i < table.count && row_at(&table, i).address == statement->address;
	     i++) {
		struct row row = row_at(&table, i);

		if (row.is_statement && row.line != statement->line && is_same_file(row.path, path))
			line = row.line;
	}
	return line;
}

static bool is_same_position(const struct row *row, const struct row *original)
{
	return row->line == original->line && row->column == original->column;
}

bool recurs_evenly(Dwarf_Die *outer, uint64_t address)
{
	enum {
		LONGEST_TURN = 8
	};
	struct table table = table_of(outer);
	size_t first = first_row_from(&table, address);
	struct row original = row_at(&table, first);

	for (size_t rows = 2; original.column && rows <= LONGEST_TURN; rows++) {
		struct row second = row_at(&table, first + rows);
		struct row third = row_at(&table, first + 2 * rows);

		if (is_same_position(&second, &original) && is_same_position(&third, &original))
			return true;
	}
	return false;
}

/* gcc marks no end, but without optimization its second row is there. */
uint64_t end_of_prologue(struct function_copy *function)
{
	struct table table = table_of(&function->die);
	uint64_t second = 0;

	for (size_t i = first_row_from(&table, function->entry);
	     i < table.count && dwarf_haspc(&function->die, row_at(&table, i).address) > 0; i++) {
		struct row row = row_at(&table, i);

		if (row.ends_prologue)
			return row.address;
		if (!second && row.address > function->entry)
			second = row.address;
	}
	return die_is_in_go(&function->die) ? 0 : second;
}
