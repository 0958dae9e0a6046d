/* The main mode. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/recordings.h"
#include "live/session.h"
#include "live/support.h"
#include "live/targets.h"

static bool wants_colour(enum colour_choice choice, int fd)
{
	const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

	if (choice != COLOUR_AUTO)
		return choice == COLOUR_ALWAYS;
	return isatty(fd) && !(no_colour && *no_colour) && !(terminal && !strcmp(terminal, "dumb"));
}

static struct error *create_format(const struct options *options, struct format **format)
{
	if (options->format_kind == FORMAT_STRACE)
		return strace_format_create(&options->strace, format);
	if (options->format_kind == FORMAT_CHROME)
		*format = chrome_format_create(&options->format);
	else if (options->format_kind == FORMAT_JSON)
		*format = parallel_format_create(json_format_create, &options->format);
	else
		*format = parallel_format_create(text_format_create, &options->format);
	return NULL;
}

static struct error *open_destination(const struct options *options,
				      struct destination *destination)
{
	if (options->output_command)
		return destination_open_command(destination, options->output_command);
	if (!options->strace.has_task_files)
		return destination_open(destination, options->output, options->appends);
	/* It gets only what concerns no task. */
	TRY(destination_open(destination, NULL, false));
	return task_files_check(options->output);
}

static struct error *trace_to_output(struct options *options, struct command *command)
{
	__attribute__((cleanup(destination_close))) struct destination destination;

	TRY(open_destination(options, &destination));
	options->format.has_colour = options->strace.has_colour =
		wants_colour(options->colour, options->strace.has_task_files ? -1 : destination.fd);

	struct format *format;
	TRY(options->is_recording ? create_recorder(options, &destination, &format)
				  : create_format(options, &format));
	if (options->live.summary)
		format = summary_format_create(options->live.summary, format);

	struct printer printer;
	printer_init(&printer, format, &destination);
	printer.owes_origin = options->format_kind == FORMAT_JSON;
	if (options->strace.has_task_files)
		printer.task_files = task_files_create(options->output, options->appends);

	struct error *error = options->replay ? replay_run(options, &printer)
					      : trace_live(&options->live, command, &printer);

	task_files_destroy(printer.task_files);
	format->destroy(format);
	return error;
}

static struct error *check_output_is_not(const char *output, const char *program)
{
	struct stat written, run;

	if (!output || !program || stat(output, &written) || stat(program, &run) ||
	    written.st_dev != run.st_dev || written.st_ino != run.st_ino)
		return NULL;
	return usage_error(
		"the trace would overwrite '%s', which is the command; name another file with -o",
		output);
}

static struct error *trace(struct options *options, int *wait_status)
{
	__attribute__((cleanup(command_deinit))) struct command command;

	TRY(command_init(&command, options->command, options->run_as));
	command.variables = BUFFER_ELEMENTS(&options->variables, char *);
	if (options->argv0)
		command.arguments[0] = (char *)options->argv0;
	TRY(check_output_is_not(options->output, command.path));
	TRY(targets_check(&options->live.targets));
	TRY(check_privilege());
	TRY(check_btf());
	TRY(trace_to_output(options, &command));
	*wait_status = command.wait_status;
	return NULL;
}

static struct error *act(const struct dialect *dialect, int argc, char **argv, int *wait_status)
{
	__attribute__((cleanup(abi_set_deinit))) struct abi_set abis;
	abi_set_init(&abis, host_abis[0]);

	__attribute__((cleanup(options_deinit))) struct options options;
	TRY(options_init(&options, dialect, &abis, argc, argv));

	if (options.action == ACTION_TRACE)
		return options.replay ? trace_to_output(&options, NULL)
				      : trace(&options, wait_status);
	if (options.action == ACTION_HELP)
		(dialect ? dialect->print_help : print_help)();
	else
		puts(dialect ? dialect->version : "calltap " CALLTAP_VERSION);
	return NULL;
}

/* So that a shell reports the signal, and a loop in a script stops at Ctrl-C. */
static void die_like_command(int number)
{
	sigset_t set;

	/* The core worth having is the command's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	kill(getpid(), number);
}

int trace_in_dialect(const struct dialect *dialect, int argc, char **argv)
{
	int wait_status = 0;
	struct error *error = act(dialect, argc, argv, &wait_status);

	/* strace has one status for all that goes wrong. */
	if (error && dialect)
		error->status = STATUS_FAILURE;
	if (error)
		return error_report(error);
	if (!WIFSIGNALED(wait_status))
		return WEXITSTATUS(wait_status);
	die_like_command(WTERMSIG(wait_status));
	return 128 + WTERMSIG(wait_status);
}

int trace_main(int argc, char **argv)
{
	if (argc > 1)
		return trace_in_dialect(NULL, argc, argv);
	print_short_help();
	return STATUS_USAGE;
}
