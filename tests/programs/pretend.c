/*
 * Makes the calls that a file lists, as nobody and under a filter that lets none of them run. Each
 * seems to succeed, so a tracer decodes its outputs too.
 *
 * A line has a call's number and six arguments, in hex. The argument `zeros` points to zeros,
 * `counting` to the 32-bit numbers 1, 2, 3 and so on, and `letters` to a long word.
 */
#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	NOBODY = 65534,
	WORDS_PER_CALL = 7,
	MOST_WORDS = WORDS_PER_CALL << 16,
	PATTERN_WORDS = 1 << 14,
};

static uint32_t zeros[PATTERN_WORDS], counting[PATTERN_WORDS];
static char letters[PATTERN_WORDS] = "AbcdefghijklmnopqrstuvwxyzAbcdefghijklmnopqrstuvwxyz";
static unsigned long words[MOST_WORDS];

static unsigned long value_of(const char *word)
{
	if (!strcmp(word, "zeros"))
		return (unsigned long)zeros;
	if (!strcmp(word, "counting"))
		return (unsigned long)counting;
	return !strcmp(word, "letters") ? (unsigned long)letters : strtoul(word, NULL, 16);
}

static size_t read_words(const char *path)
{
	FILE *file = fopen(path, "r");
	size_t count = 0;
	char word[32];

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	while (count < MOST_WORDS && fscanf(file, "%31s", word) == 1)
		words[count++] = value_of(word);
	fclose(file);
	return count;
}

static void refuse_all_but_exit(void)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO),
	};
	struct sock_fprog program = { sizeof(filter) / sizeof(*filter), filter };

	if (setgid(NOBODY) || setuid(NOBODY) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) || syscall(SYS_getpid))
		err(EXIT_FAILURE, "cannot confine this process");
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(EXIT_FAILURE, "usage: pretend FILE");

	size_t count = read_words(argv[1]);

	for (uint32_t i = 0; i < PATTERN_WORDS; i++)
		counting[i] = i + 1;
	/* On some kernels BPF cannot fault a page in. */
	mlockall(MCL_CURRENT);
	refuse_all_but_exit();
	for (const unsigned long *call = words; call + WORDS_PER_CALL <= words + count;
	     call += WORDS_PER_CALL)
		syscall((long)call[0], call[1], call[2], call[3], call[4], call[5], call[6]);
	_exit(EXIT_SUCCESS);
}
