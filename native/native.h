/* Looks up and calls the entries of a table made by the Go package
 * github.com/pairlint/pairlint/native, with no Go in between.
 *
 *     pl_key key;
 *     const pl_entry *e;
 *     if (pl_prepare(table, "i:d&f", 0, PL_MAY_BLOCK, &key) && (e = pl_lookup(table, &key)))
 *         status = ((int (*)(double, float *))e->fn)(1.5, &out);
 *
 * Go owns the table. Any thread may read it while Go adds to it, and entries stay
 * valid until Go closes it. Needs C99 or C++11, and GCC or Clang. */
#ifndef PAIRLINT_NATIVE_H
#define PAIRLINT_NATIVE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "native.h needs GCC or Clang, and a 64-bit little-endian target"
#endif

/* Bits 0 to 7 of the flags are zero, and so end a key of 8 characters. */
#define PL_INTERNED      (UINT64_C(1) << 8)  /* the key points to the signature */
#define PL_LOCKED_THREAD (UINT64_C(1) << 9)  /* relies on state of the calling thread */
#define PL_MAY_BLOCK     (UINT64_C(1) << 10)
#define PL_STATUS        (UINT64_C(1) << 11) /* returns zero on success */
#define PL_USER          (UINT64_C(1) << 32) /* the lowest of the program's own 24 bits */
#define PL_VERSION       (UINT64_C(1) << 56)
#define PL_VERSION_MASK  (UINT64_C(0xff) << 56)

typedef struct pl_entry {
	uint64_t key; /* up to 8 characters padded with zeros, or an address */
	uint64_t flags;
	void (*fn)(void); /* cast it to the type of the signature */
} pl_entry;

/* Read it only through pl_entries. */
typedef struct pl_table {
	uint64_t count;
	const pl_entry *entries;
} pl_table;

/* A prepared lookup, good for every table until the process ends. */
typedef struct pl_key {
	uint64_t key, flags, mask;
} pl_key;

/* Returns the entries that the table has now, oldest first, and sets *count. */
static inline const pl_entry *pl_entries(const pl_table *table, size_t *count) {
	*count = __atomic_load_n(&table->count, __ATOMIC_ACQUIRE);
	return __atomic_load_n(&table->entries, __ATOMIC_ACQUIRE);
}

/* Returns the signature of an entry that is in a table. */
static inline const char *pl_signature(const pl_entry *entry) {
	return entry->flags & PL_INTERNED ? (const char *)(uintptr_t)entry->key : (const char *)entry;
}

/* Prepares a lookup of the entries with this signature whose flags, under mask,
 * are want. A signature longer than 8 characters is searched for in the table: if
 * no entry has it yet, the result is 0 and *key matches nothing. */
static inline int pl_prepare(const pl_table *table, const char *signature, uint64_t want, uint64_t mask,
                             pl_key *key) {
	const uint64_t always = PL_VERSION_MASK | PL_INTERNED;
	size_t length = strlen(signature), count, i;
	const pl_entry *entries;

	key->key = 0;
	key->flags = (want & ~always) | PL_VERSION;
	key->mask = mask | always;
	if (length <= sizeof key->key) {
		memcpy(&key->key, signature, length);
		return 1;
	}
	key->flags |= PL_INTERNED;
	entries = pl_entries(table, &count);
	for (i = 0; i < count; i++) {
		if ((entries[i].flags & always) == (PL_VERSION | PL_INTERNED) &&
		    strcmp(pl_signature(&entries[i]), signature) == 0) {
			key->key = entries[i].key;
			return 1;
		}
	}
	return 0;
}

/* Returns the first entry that matches, or NULL. */
static inline const pl_entry *pl_lookup(const pl_table *table, const pl_key *key) {
	size_t count, i;
	const pl_entry *entries = pl_entries(table, &count);

	for (i = 0; i < count; i++) {
		if (entries[i].key == key->key && (entries[i].flags & key->mask) == key->flags)
			return &entries[i];
	}
	return NULL;
}

#endif
