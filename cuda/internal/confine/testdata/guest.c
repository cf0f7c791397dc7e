/* A library that behaves as NVRTC does. */
#include <signal.h>
#include <stdint.h>

void take_with_signal(int number) { signal(number, SIG_IGN); }

#ifndef __STRICT_ANSI__
void take_with_sigaction(int number) {
	struct sigaction action = {.sa_handler = SIG_IGN};
	sigaction(number, &action, 0);
}
#endif

/* Uses a KiB of stack for each level, and returns levels * step + start. */
int recurse(intptr_t levels, intptr_t step, intptr_t start) {
	volatile char frame[1024];
	frame[0] = (char)step;
	return levels == 0 ? (int)start : recurse(levels - 1, step, start) + frame[0];
}
