/* The parts of a line that text and strace's format word alike. */
#include <sys/wait.h>

#include "decode/decode.h"
#include "output/print.h"

void print_error_name(struct buffer *out, int number)
{
	const char *name = error_name(number).name;

	if (name)
		buffer_append_string(out, name);
	else
		print_signed(out, number);
}

void print_failure(struct buffer *out, int64_t result)
{
	struct error_name error = error_name((int)-result);

	buffer_append_string(out, is_restart(result) ? "? " : "-1 ");
	if (error.name) {
		buffer_append_string(out, error.name);
		PRINT_LITERAL(out, " (");
		buffer_append_string(out, error.meaning);
	} else {
		PRINT_LITERAL(out, "(errno ");
		print_signed(out, -result);
	}
	buffer_append_char(out, ')');
}

void print_exit(struct buffer *out, const struct event *event)
{
	int status = (int)((const struct exit_record *)event->record)->status;

	if (event->record->flags & EXIT_SUPERSEDED) {
		PRINT_LITERAL(out, "+++ superseded by execve");
	} else if (WIFEXITED(status)) {
		PRINT_LITERAL(out, "+++ exited with ");
		print_unsigned(out, WEXITSTATUS(status));
	} else {
		PRINT_LITERAL(out, "+++ killed by ");
		print_signal_name(out, event, WTERMSIG(status));
		if (WCOREDUMP(status))
			PRINT_LITERAL(out, " (core dumped)");
	}
	PRINT_LITERAL(out, " +++");
}

static void print_loss(struct buffer *out, uint64_t count, const char *what)
{
	if (!count)
		return;
	PRINT_LITERAL(out, "LOST ");
	print_unsigned(out, count);
	buffer_append_string(out, what);
}

void print_losses(struct buffer *out, const struct losses *losses)
{
	print_loss(out, losses->events, " events!\n");
	print_loss(out, losses->notices, " signal or exit notices!\n");
}
