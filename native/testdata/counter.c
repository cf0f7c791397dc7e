/* Its state shows whether the library was unloaded. */
static int calls;

int count(void) { return ++calls; }
