#include "program/compiler.h"

#include <fcntl.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "program/cache.h"
#include "program/headers.h"

static const char *const usual_options[] = {
	"-target",
	__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "bpfeb" : "bpfel",
	"-mcpu=v3",
	"-O2",
	"-g",
	"-fno-stack-protector",
	/* The kernel's own types use them. */
	"-fms-extensions",
	"-Wno-microsoft-anon-tag",
	"-Werror=implicit-function-declaration",
#if defined(__x86_64__)
	"-D__TARGET_ARCH_x86",
#elif defined(__aarch64__)
	"-D__TARGET_ARCH_arm64",
#else
	"-D__TARGET_ARCH_s390",
#endif
	"-nostdinc",
	"-isystem",
	HEADER_DIRECTORY,
};

void compiler_add_options(struct compiler *compiler, const char *text)
{
	char **words = buildargv(text);

	for (char **word = words; *word; word++) {
		if (**word)
			BUFFER_PUSH(&compiler->options, *word);
		else
			free(*word);
	}
	free(words);
}

void compiler_deinit(struct compiler *compiler)
{
	BUFFER_FOR_EACH (char *, option, &compiler->options)
		free(*option);
	buffer_deinit(&compiler->options);
}

static void add_line(struct buffer *text, const char *line)
{
	buffer_append(text, line, strlen(line) + 1);
}

/* Its size and time stand for its version, since asking takes as long as the rest of start-up. */
static void describe_clang(const char *clang, struct buffer *setting)
{
	struct stat status = { 0 };

	stat(clang, &status);
	BUFFER_PUSH(setting, status.st_ino);
	BUFFER_PUSH(setting, status.st_size);
	BUFFER_PUSH(setting, status.st_ctim);
}

static void describe_compilation(const struct buffer *words, struct cache_key *key)
{
	AUTO_FREE char *directory = getcwd(NULL, 0);
	struct utsname system = { 0 };

	add_line(&key->command, directory ?: "");
	BUFFER_FOR_EACH (char *, word, words)
		add_line(&key->command, *word);

	describe_clang(BUFFER_ELEMENTS(words, char *)[0], &key->setting);
	add_line(&key->setting, getenv("CPATH") ?: "");
	add_line(&key->setting, getenv("C_INCLUDE_PATH") ?: "");
	for (const struct builtin_header *header = builtin_headers; header->name; header++) {
		add_line(&key->setting, header->name);
		add_line(&key->setting, header->text);
	}
	/* The kernel's build id, which is among its notes, stands for its types. */
	uname(&system);
	add_line(&key->setting, system.release);
	add_line(&key->setting, system.version);
	read_whole_file(AT_FDCWD, "/sys/kernel/notes", &key->setting);
}

/* Takes the paths out of a rule for make, as clang writes one. */
static void list_inputs(const struct buffer *rule, struct buffer *inputs)
{
	const char *end = rule->bytes + rule->size, *colon = memchr(rule->bytes, ':', rule->size);
	AUTO_BUFFER struct buffer path = { 0 };

	for (const char *c = colon ? colon + 1 : end; c < end; c++) {
		if (c + 1 < end &&
		    ((*c == '\\' && strchr(" #", c[1])) || (*c == '$' && c[1] == '$'))) {
			buffer_append_char(&path, *++c);
		} else if (!strchr(" \\\n", *c)) {
			buffer_append_char(&path, *c);
		} else if (path.size) {
			buffer_append_char(&path, '\0');
			if (strncmp(path.bytes, HEADER_DIRECTORY, strlen(HEADER_DIRECTORY)) != 0)
				add_line(inputs, path.bytes);
			path.size = 0;
		}
	}
}

static struct error *run(char *const *words, const struct buffer *inherited, int output,
			 const char *source)
{
	posix_spawn_file_actions_t actions;
	int status = 0;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	BUFFER_FOR_EACH (const int, fd, inherited)
		posix_spawn_file_actions_adddup2(&actions, *fd, *fd);

	/* If it is ignored there is no status to wait for, yet the command must inherit that. */
	sighandler_t disposition = signal(SIGCHLD, SIG_DFL);
	int cause = posix_spawn(&child, words[0], &actions, NULL, words, environ);

	if (!cause)
		waitpid(child, &status, 0);
	signal(SIGCHLD, disposition);
	posix_spawn_file_actions_destroy(&actions);
	if (cause)
		return failure("cannot run %s: %s; name another with --clang-path", words[0],
			       strerror(cause));
	if (WIFSIGNALED(status))
		return failure("%s died of SIG%s while compiling %s", words[0],
			       sigabbrev_np(WTERMSIG(status)), source);
	return status ? failure("%s does not compile", source) : NULL;
}

static struct error *run_clang(struct buffer *words, const char *source, struct buffer *object,
			       struct buffer *inputs)
{
	__attribute__((cleanup(headers_deinit))) struct headers headers;
	TRY(headers_init(&headers));

	AUTO_CLOSE int output = memfd_create("object", MFD_CLOEXEC);
	int rule_fd = memfd_create("rule", MFD_CLOEXEC);
	AUTO_FREE char *overlay = format_string("/proc/self/fd/%d", headers.overlay);
	AUTO_FREE char *rule_path = format_string("/proc/self/fd/%d", rule_fd);
	AUTO_FREE char *output_path = format_string("/proc/self/fd/%d", output);
	const char *last_words[] = { "-ivfsoverlay", overlay, "-MD", "-MT", "object", "-MF",
				     rule_path,	     "-c",    "-o",  "-",   NULL };
	AUTO_BUFFER struct buffer rule = { 0 };

	BUFFER_PUSH(&headers.fds, rule_fd);
	BUFFER_PUSH(words, last_words);
	TRY(run(BUFFER_ELEMENTS(words, char *), &headers.fds, output, source));
	if (!read_whole_file(AT_FDCWD, output_path, object) ||
	    !read_whole_file(AT_FDCWD, rule_path, &rule))
		return failure("cannot read what clang made of %s: %m; is /proc mounted?", source);
	list_inputs(&rule, inputs);
	return NULL;
}

static struct error *find_clang(const struct compiler *compiler, const char *source, char **path)
{
	int cause = find_executable(compiler->path ?: "clang", path);

	if (!cause)
		return NULL;
	if (compiler->path)
		return failure("cannot run '%s': %s; give --clang-path the path of clang",
			       compiler->path, strerror(cause));
	return failure(
		"compiling %s needs clang, which is not on PATH; install it (sudo apt install "
		"clang), name it with --clang-path, or give -e a compiled .o",
		source);
}

struct error *compile_program(const struct compiler *compiler, const char *source,
			      struct buffer *object)
{
	__attribute__((cleanup(cache_key_deinit))) struct cache_key key = { 0 };
	AUTO_FREE char *operand = format_string("%s%s", strchr("-@", *source) ? "./" : "", source);
	AUTO_FREE char *clang = NULL;
	AUTO_BUFFER struct buffer words = { 0 };
	AUTO_BUFFER struct buffer inputs = { 0 };
	struct timespec start;

	TRY(find_clang(compiler, source, &clang));
	BUFFER_PUSH(&words, clang);
	BUFFER_PUSH(&words, usual_options);
	BUFFER_FOR_EACH (char *, option, &compiler->options)
		BUFFER_PUSH(&words, *option);
	BUFFER_PUSH(&words, operand);
	describe_compilation(&words, &key);
	if (cache_find(&key, object))
		return NULL;

	clock_gettime(CLOCK_REALTIME, &start);
	TRY(run_clang(&words, source, object, &inputs));
	if (inputs.size)
		cache_store(&key, &inputs, start, object);
	return NULL;
}
