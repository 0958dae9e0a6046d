#include "program/rejection.h"

#include <bpf/btf.h>
#include <sys/param.h>

#include "base/memory.h"

/* It is the last line before the statistics, and before the states that a loop ends with. */
char *verifier_reason(const char *log)
{
	const char *end =
		strstr(log, "\ncur state:") ?: strstr(log, "\nprocessed ") ?: log + strlen(log);

	while (end > log && end[-1] == '\n')
		end--;

	const char *newline = memrchr(log, '\n', (size_t)(end - log));
	const char *start = newline ? newline + 1 : log;
	return format_string("%.*s", (int)MIN(end - start, 200), start);
}

/* The log shows an instruction as "12: (b7) r0 = 0". Returns 0 if it has none of the user's. */
static uint32_t last_user_instruction(const struct linked_hook *linked, const char *log)
{
	uint32_t last = 0;

	for (const char *line = log; line; line = strchr(line + 1, '\n')) {
		char *end;
		unsigned long index = strtoul(line, &end, 10);

		if (!strncmp(end, ": (", 3) && index >= linked->user_start &&
		    index < linked->user_end)
			last = (uint32_t)index;
	}
	return last;
}

/* The compiler gives some instructions no line, and they count with those before them. */
static const struct bpf_line_info *line_at(const struct code *code, uint32_t instruction)
{
	const struct bpf_line_info *found = NULL;

	BUFFER_FOR_EACH (const struct bpf_line_info, line, &code->lines)
		if (line->insn_off <= instruction && BPF_LINE_INFO_LINE_NUM(line->line_col))
			found = line;
	return found;
}

struct error *explain_rejection(const struct program *program, const struct program_hook *hook,
				const struct linked_hook *linked, const char *log)
{
	const struct btf *btf = bpf_object__btf(program->object);
	const struct bpf_line_info *line =
		line_at(&linked->code, last_user_instruction(linked, log));
	AUTO_FREE char *reason = verifier_reason(log);

	/* No one line is to blame for the size of the stack. */
	if (!line || strstr(reason, "combined stack size"))
		return failure("%s: the verifier rejected %s(): %s (its log: -v)", program->path,
			       hook->function, reason);

	const char *text = btf__name_by_offset(btf, line->line_off) ?: "";

	text += strspn(text, " \t");
	return failure("%s:%u: the verifier rejected `%.*s` in %s(): %s (its log: -v)",
		       btf__name_by_offset(btf, line->file_name_off) ?: program->path,
		       BPF_LINE_INFO_LINE_NUM(line->line_col), (int)MIN(strcspn(text, "\r"), 200),
		       text, hook->function, reason);
}
