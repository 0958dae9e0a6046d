#include "symbols/functions.h"

#include "symbols/c_type.h"
#include "symbols/mentions.h"

static bool find_entry(Dwarf_Die *die, uint64_t *entry)
{
	Dwarf_Addr base, end;

	if (!dwarf_entrypc(die, entry))
		return true;
	/* A function's first range is the one that it starts with, even if a cold one is lower. */
	return dwarf_ranges(die, 0, &base, entry, &end) > 0;
}

/* gcc inlines the split-off rest of a function as if it were called where it is declared. */
static bool continues(Dwarf_Die *inlined, Dwarf_Die *parent)
{
	return die_origin(inlined).addr == die_origin(parent).addr &&
	       die_number(inlined, DW_AT_call_line, 0) == die_number(inlined, DW_AT_decl_line, 1) &&
	       die_number(inlined, DW_AT_call_column, 0) ==
		       die_number(inlined, DW_AT_decl_column, 0);
}

/* `parent` is NULL outside any function. Returns false if the entry has no code. */
static bool describe(const struct binary *binary, Dwarf_Die *die, struct function_copy *parent,
		     struct function_copy *copy)
{
	bool is_inlined = dwarf_tag(die) == DW_TAG_inlined_subroutine;

	if ((is_inlined && !parent) || !find_entry(die, &copy->entry))
		return false;
	copy->die = *die;
	copy->outer = is_inlined ? parent->outer : *die;
	if (is_inlined) {
		copy->is_continuation = continues(die, &parent->die);
		return true;
	}

	/* A function that the linker dropped is left with the address 0 or -1. */
	const struct elf_symbol *symbol = symbol_at(&binary->symbols, copy->entry);
	copy->is_continuation = symbol && strstr(symbol->name, ".part.");
	return symbol || *binary_section_at(binary, copy->entry);
}

static void walk(const struct function_search *search, Dwarf_Die *scope,
		 struct function_copy *parent, int depth)
{
	/* C++ has the code of a method outside its class, unless that is local to a function. */
	bool enters_classes = parent || !die_is_in_c(scope);

	if (depth > 4 * DEEPEST_DECLARATION)
		return;
	FOR_EACH_DIE (die, scope) {
		struct function_copy copy;
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram ||
		    (tag == DW_TAG_inlined_subroutine && !search->skips_inlined)) {
			if (!describe(search->binary, &die, parent, &copy))
				continue;
			if (search->accepts(&copy, search->context))
				BUFFER_PUSH(search->found, copy);
			walk(search, &die, &copy, depth + 1);
		} else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
			   (enters_classes && die_is_container(&die))) {
			walk(search, &die, parent, depth + 1);
		}
	}
}

void functions_in_unit(const struct function_search *search, Dwarf_Die *unit)
{
	walk(search, unit, NULL, 0);
}

void functions_in_binary(const struct function_search *search, const char *name)
{
	Dwarf *dwarf = binary_dwarf(search->binary);
	struct mentions mentions;

	mentions_init(&mentions, dwarf, name);
	FOR_EACH_UNIT (unit, dwarf)
		if (unit_may_mention(&mentions, &unit))
			functions_in_unit(search, &unit);
}

static bool has_address(struct function_copy *copy, void *address)
{
	return dwarf_haspc(&copy->die, *(uint64_t *)address) > 0;
}

bool function_at(const struct binary *binary, uint64_t address, struct function_copy *copy)
{
	AUTO_BUFFER struct buffer found = { 0 };
	struct function_search search = { binary, has_address, &address, true, &found };

	FOR_EACH_UNIT (unit, binary_dwarf(binary)) {
		/* An assembler's entries say nothing of parameters or results. */
		if (dwarf_haspc(&at_unit, address) > 0 &&
		    dwarf_srclang(&unit) != DW_LANG_Mips_Assembler)
			functions_in_unit(&search, &unit);
		if (found.size) {
			*copy = *BUFFER_ELEMENTS(&found, struct function_copy);
			return true;
		}
	}
	return false;
}

static void find_inlined(Dwarf_Die *scope, struct function_copy *parent, uint64_t address,
			 int depth, struct buffer *copies)
{
	if (depth > 4 * DEEPEST_DECLARATION)
		return;
	FOR_EACH_DIE (die, scope) {
		struct function_copy copy;
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_lexical_block) {
			find_inlined(&die, parent, address, depth + 1, copies);
		} else if (tag == DW_TAG_inlined_subroutine &&
			   describe(NULL, &die, parent, &copy) &&
			   (copy.entry == address || has_address(&copy, &address))) {
			BUFFER_PUSH(copies, copy);
			find_inlined(&die, &copy, address, depth + 1, copies);
		}
	}
}

void inlined_at(Dwarf_Die *outer, uint64_t address, struct buffer *copies)
{
	find_inlined(outer, &(struct function_copy){ *outer, *outer }, address, 0, copies);
}

/* NULL unless gcc has compiled it and recorded its options. */
static const char *gcc_options(Dwarf_Die *outer)
{
	Dwarf_Die unit;
	const char *producer =
		dwarf_diecu(outer, &unit, NULL, NULL) ? die_string(&unit, DW_AT_producer) : NULL;

	return producer && !strncmp(producer, "GNU ", strlen("GNU ")) ? strstr(producer, " -")
								      : NULL;
}

/* LLVM describes the calls of a function only if it has optimized it. */
bool function_is_optimized(Dwarf_Die *outer)
{
	const char *options = gcc_options(outer);

	if (options) {
		const char *level = "0";

		while ((options = strstr(options, " -O")))
			level = options += strlen(" -O");
		return *level != '0';
	}
	return dwarf_hasattr(outer, DW_AT_call_all_calls) ||
	       dwarf_hasattr(outer, DW_AT_GNU_all_call_sites) ||
	       dwarf_hasattr(outer, DW_AT_GNU_all_tail_call_sites);
}

bool function_marks_statements(Dwarf_Die *outer)
{
	return gcc_options(outer) && function_is_optimized(outer);
}

bool function_is_optimized_by_llvm(Dwarf_Die *outer)
{
	return !gcc_options(outer) && function_is_optimized(outer);
}

/* dwarf_decl_file() takes the file number 0 for none, which it is not from DWARF 5 on. */
const char *die_source_file(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;
	Dwarf_Files *files;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) ||
	    !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return "";
	return dwarf_filesrc(files, number, NULL, NULL) ?: "";
}
