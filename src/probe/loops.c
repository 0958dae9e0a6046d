#include "probe/loops.h"

#include "symbols/code.h"

static void find_loops(struct loops *loops, const struct elf_symbol *function)
{
	AUTO_BUFFER struct buffer code = { 0 };
	uint64_t obstacle = 0;

	loops->function = function;
	loops->each.size = 0;
	if (function)
		code_decode(loops->image->binary, function->address,
			    function->address + function->size, &code);
	BUFFER_FOR_EACH (const struct instruction, each, &code) {
		struct loop loop = { each->target, each->address, each->target > obstacle };
		bool goes_back = each->flow == FLOW_BRANCH && loop.first <= loop.last &&
				 loop.first >= function->address;

		if (goes_back)
			BUFFER_PUSH(&loops->each, loop);
		if (goes_back || each->is_call ||
		    (each->flow != FLOW_ON && each->flow != FLOW_BRANCH))
			obstacle = each->address;
	}
}

const struct loop *loop_at(struct loops *loops, uint64_t address)
{
	const struct elf_symbol *function = symbol_at(loops->image->symbols, address);
	const struct loop *innermost = NULL;

	if (function != loops->function)
		find_loops(loops, function);
	BUFFER_FOR_EACH (const struct loop, loop, &loops->each)
		if (loop_holds(loop, address) &&
		    (!innermost || loop->last - loop->first < innermost->last - innermost->first))
			innermost = loop;
	return innermost;
}

void loops_deinit(struct loops *loops)
{
	buffer_deinit(&loops->each);
}
