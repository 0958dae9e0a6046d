/* Reads the text trace of a flood, which is too long for a script, and says what it holds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_TIDS = 1 << 22
};

int main(void)
{
	static long expected[MOST_TIDS];
	long printed = 0, lost = 0, gaps = 0, repeats = 0;
	size_t capacity = 0;
	char *line = NULL;

	while (getline(&line, &capacity, stdin) > 0) {
		const char *position = strstr(line, ", pos: ");

		if (!strncmp(line, "LOST ", strlen("LOST ")) && strstr(line, " events!"))
			lost += strtol(line + strlen("LOST "), NULL, 10);
		if (!position || !strstr(line, " pwrite64(fd: "))
			continue;

		long *next = &expected[strtol(strchr(line, '/') + 1, NULL, 10) % MOST_TIDS];
		long number = strtol(position + strlen(", pos: "), NULL, 10);

		printed++;
		gaps += number > *next;
		repeats += number < *next;
		*next = number + 1;
	}
	free(line);
	printf("{\"printed\": %ld, \"lost\": %ld, \"gaps\": %ld, \"repeats\": %ld}\n", printed,
	       lost, gaps, repeats);
	return 0;
}
