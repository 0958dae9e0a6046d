/* Builds a text file into the binary, as the NUL-terminated array `symbol`. */
#pragma once

#define EMBED(symbol, path)                                               \
	__asm__(".pushsection .rodata\n"                                  \
		".globl " #symbol "\n.hidden " #symbol "\n" #symbol ":\n" \
		".incbin \"" path "\"\n"                                  \
		".byte 0\n"                                               \
		".popsection");                                           \
	extern const char symbol[] __attribute__((visibility("hidden"), aligned(1)));
