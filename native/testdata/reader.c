/* A C user of native.h: its own threads look up and call entries while Go adds them. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sched.h>

#include "native.h"

typedef int32_t halver(double, float *);
typedef int64_t summer(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

int32_t halve_slowly(double x, float *out) { *out = x / 2; return 1; }
int32_t halve_quickly(double x, float *out) { *out = x / 2; return 2; }
int64_t sum7(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g) { return a + b + c + d + e + f + g; }

const char *signature_at(const pl_table *table, uint64_t i) {
	size_t count;
	const pl_entry *entries = pl_entries(table, &count);
	return i < count ? pl_signature(&entries[i]) : NULL;
}

/* Returns the function of the first match, or 0. */
uintptr_t find(const pl_table *table, const char *signature, uint64_t want, uint64_t mask) {
	pl_key key;
	const pl_entry *e;
	pl_prepare(table, signature, want, mask, &key);
	e = pl_lookup(table, &key);
	return e ? (uintptr_t)e->fn : 0;
}

/* Looks in a table of one entry, whose flags are given. */
int finds_entry_with(uint64_t flags) {
	pl_entry entry = {0, 0, (void (*)(void))sum7};
	pl_table table = {1, NULL};
	memcpy(&entry.key, "v:", 2);
	entry.flags = flags;
	table.entries = &entry;
	return find(&table, "v:", 0, 0) != 0;
}

uint64_t constant(int32_t i) {
	const uint64_t constants[] = {sizeof(pl_entry), PL_LOCKED_THREAD, PL_MAY_BLOCK, PL_STATUS, PL_USER, PL_VERSION};
	return constants[i];
}

enum { THREADS = 2 };
static pthread_t threads[THREADS];
static uint64_t rounds, seen;

#define CHECK(condition) if (!(condition)) return __LINE__

static int check_halver(const pl_table *table, uint64_t mask, int32_t want) {
	pl_key key;
	const pl_entry *e;
	float half = 0;
	CHECK(pl_prepare(table, "i:d&f", 0, mask, &key) && (e = pl_lookup(table, &key)));
	CHECK(((halver *)e->fn)(5, &half) == want && half == 2.5f);
	return 0;
}

/* The table starts with the two halvers. Go then adds sum7 once a round, with the round in the user flags. */
static int read_table(const pl_table *table) {
	size_t count;
	const pl_entry *oldest = pl_entries(table, &count), *e;
	pl_key key;
	uint64_t round;
	int line;

	while (!pl_prepare(table, "q:qqqqqqq", 0, PL_USER * 0xffffff, &key))
		sched_yield();
	for (round = 0; round < rounds; round++, key.flags += PL_USER) {
		do {
			if ((line = check_halver(table, 0, 1)) || (line = check_halver(table, PL_MAY_BLOCK, 2)))
				return line;
			e = pl_lookup(table, &key);
		} while (!e && sched_yield() == 0);
		CHECK(e && ((summer *)e->fn)(1, 2, 3, 4, 5, 6, round) == 21 + (int64_t)round);
		CHECK(strcmp(pl_signature(oldest), "i:d&f") == 0);
		__atomic_add_fetch(&seen, 1, __ATOMIC_SEQ_CST);
	}
	return 0;
}

static void *run(void *table) {
	intptr_t line = read_table(table);
	if (line)
		__atomic_add_fetch(&seen, THREADS * rounds, __ATOMIC_SEQ_CST); /* Go must not wait for it. */
	return (void *)line;
}

int32_t start(pl_table *table, uint64_t n) {
	int i, err = 0;
	rounds = n;
	for (i = 0; i < THREADS && !err; i++)
		err = pthread_create(&threads[i], NULL, run, table);
	return err;
}

/* Waits until the threads have called the entries of n rounds. */
void await(uint64_t n) {
	while (__atomic_load_n(&seen, __ATOMIC_SEQ_CST) < THREADS * n)
		sched_yield();
}

/* Returns the line of a check that failed, or 0. */
int32_t finish(void) {
	int i, failed = 0;
	for (i = 0; i < THREADS; i++) {
		void *line;
		pthread_join(threads[i], &line);
		failed = line ? (intptr_t)line : failed;
	}
	return failed;
}
