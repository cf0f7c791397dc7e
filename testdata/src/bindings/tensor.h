#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int refs; } tensor;
static inline tensor *tensor_new(void) { return calloc(1, sizeof(tensor)); }
static inline void tensor_retain(tensor *t) { t->refs++; }
static inline void tensor_release(tensor *t) { t->refs--; }
static inline int tensor_rank(tensor *t) { return t->refs; }
static inline int conv(const char *name, int64_t *shape, int64_t *stride) { return name[0] == 0; }
static inline int run_kernel(void *data) { return data == NULL; }
static inline void *copy_if_needed(void *p, size_t n) { return (uintptr_t)p % 16 ? memcpy(malloc(n), p, n) : p; }
static inline void free_if_needed(void *copy, void *orig) { if (copy != orig) free(copy); }
