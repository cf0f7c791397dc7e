/* Functions whose results show whether each argument arrived in its place. */
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static int calls;
int call_count(void) { return calls; }

uint64_t echo(uint64_t x) { calls++; return x; }
int32_t status(int32_t x) { return x; }
bool negate(bool x) { return !x; }
const char *greeting(void) { return "hello"; }
uint64_t lengths(const char *a, const char *b, const char *c) { return strlen(a) + 1000000 * strlen(b) + 1000 * strlen(c); }

int64_t weigh(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, int64_t g, uint64_t h, int8_t i,
              int16_t j, const int32_t *k) {
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * (int64_t)f + 7 * g + 8 * (int64_t)h + 9 * i + 10 * j + 11 * *k;
}

void bump(int8_t *a, double *b, void **c, int32_t *optional) {
	*a += 1;
	*b *= 2;
	*c = (char *)*c + 8;
	if (optional)
		*optional = 1;
}

void squares(int32_t *out, uint64_t n) {
	while (n--)
		out[n] = n * n;
}

void store_after(void (*callback)(void), int64_t *a, int64_t *b) {
	callback();
	*a = 1;
	*b = 2;
}

int32_t halve(double x, float *out) { *out = x / 2; return -7; }
float scale(float x, int32_t n) { return x * n; }
double third(void) { return 1.0 / 3; }
void keep(float x, double *out) { *out = x; }

/* Overflows both kinds of register. */
double mixed(int8_t a, float b, int64_t c, double d, uint16_t e, float f, int32_t g, double h, int32_t i, double j,
             int32_t k, double l, int16_t m, double n, int32_t o, double p, int8_t q, float r, const double *s, double t) {
	return a + 2.0 * b + 3 * c + 4 * d + 5 * e + 6.0 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m +
	       14 * n + 15 * o + 16 * p + 17 * q + 18.0 * r + 19 * *s + 20 * t;
}

/* Sets *gate to 1, and returns once it is 2. */
int32_t wait_at(int32_t *gate) {
	__atomic_store_n(gate, 1, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(gate, __ATOMIC_SEQ_CST) != 2)
		sched_yield();
	return ++calls;
}
