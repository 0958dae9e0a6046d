#include "symbols/location.h"

#include "base/memory.h"
#include "symbols/die.h"
#include "symbols/expression.h"
#include "symbols/machine.h"

/* In a .dwo file, gcc counts the offset of views from the end of this. */
enum {
	LISTS_HEADER_SIZE = 12
};

/* A pair of numbers for each entry of a location list. With none, every view is 0. */
struct views {
	const uint8_t *next, *end;
};

static struct views views_of(Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	Dwarf_Half version;
	uint8_t kind;
	uint32_t offset;

	if (!dwarf_attr(variable, DW_AT_GNU_locviews, &attribute) ||
	    attribute.form != DW_FORM_sec_offset ||
	    dwarf_cu_info(variable->cu, &version, &kind, NULL, NULL, NULL, NULL, NULL))
		return (struct views){ 0 };

	AUTO_FREE char *name = format_string(".debug_loc%s%s", version >= 5 ? "lists" : "",
					     kind == DW_UT_split_compile ? ".dwo" : "");
	Elf_Data *data =
		elf_getdata(elf_section(dwarf_getelf(dwarf_cu_getdwarf(variable->cu)), name), NULL);
	memcpy(&offset, attribute.valp, sizeof(offset));
	if (version >= 5 && kind == DW_UT_split_compile)
		offset += LISTS_HEADER_SIZE;
	if (!data || !data->d_buf || offset > data->d_size)
		return (struct views){ 0 };
	return (struct views){ (uint8_t *)data->d_buf + offset,
			       (uint8_t *)data->d_buf + data->d_size };
}

static uint64_t next_view(struct views *views)
{
	uint64_t view = 0;

	for (int shift = 0; views->next != views->end && shift < 64; shift += 7) {
		view |= (uint64_t)(*views->next & 0x7f) << shift;
		if (!(*views->next++ & 0x80))
			break;
	}
	return view;
}

static bool has_reached(const struct vantage *vantage, uint64_t address, uint64_t view)
{
	return vantage->address > address || (vantage->address == address && vantage->view >= view);
}

struct storage variable_storage(const struct vantage *vantage, Dwarf_Die *variable, uint64_t size)
{
	struct views views = views_of(variable);
	Dwarf_Attribute attribute;
	struct dwarf_expression expression = { &attribute };
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	if (!dwarf_attr_integrate(variable, DW_AT_location, &attribute))
		return dwarf_attr_integrate(variable, DW_AT_const_value, &attribute)
			       ? constant_storage(vantage->arena, &attribute, size)
			       : storage_absent(vantage->arena, OPTIMIZED_OUT, size);
	while ((next = dwarf_getlocations(&attribute, next, &base, &start, &end, &expression.ops,
					  &expression.count)) > 0) {
		uint64_t first_view = next_view(&views), end_view = next_view(&views);

		if (has_reached(vantage, start, first_view) && !has_reached(vantage, end, end_view))
			return expression_storage(vantage, &expression, size);
	}
	return storage_absent(vantage->arena, OPTIMIZED_OUT, size);
}

/* Returns NULL unless the attribute is one expression, rather than a list. */
static const Dwarf_Op *first_op(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_formblock(dwarf_attr(die, name, &attribute), &block) ||
	    dwarf_getlocation(&attribute, &ops, &count) || !count)
		return NULL;
	return ops;
}

bool variable_has_one_place(Dwarf_Die *variable)
{
	const Dwarf_Op *op = first_op(variable, DW_AT_location);

	return op && op->atom >= DW_OP_reg0 && op->atom <= DW_OP_bregx && op->atom != DW_OP_fbreg;
}

bool variable_is_in_own_frame(Dwarf_Die *variable, Dwarf_Die *function)
{
	const Dwarf_Op *op = first_op(variable, DW_AT_location);
	const Dwarf_Op *base = first_op(function, DW_AT_frame_base);

	if (!op || op->atom != DW_OP_fbreg)
		return op && op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31;
	/* From the CFA up is the caller's. */
	return !base || base->atom != DW_OP_call_frame_cfa || (int64_t)op->number < 0;
}

bool is_frameless_at(const struct binary *binary, uint64_t address)
{
	AUTO_FREE Dwarf_Frame *frame = binary_frame(binary, address);
	Dwarf_Op *ops;
	size_t count;

	return frame && !dwarf_frame_cfa(frame, &ops, &count) && count == 1 &&
	       ops->atom == DW_OP_bregx && ops->number == machine->stack_pointer &&
	       ops->number2 == machine->stack_arguments;
}
