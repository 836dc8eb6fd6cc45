package backend

/*
#include <malloc.h>

static void keep_memory(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, 1 << 30);
	mallopt(M_TRIM_THRESHOLD, 1 << 30);
	mallopt(M_TOP_PAD, 1 << 28);
#endif
}

static void return_memory(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
*/
import "C"

// tuneAllocator stops glibc from mapping and faulting in XLA's scratch memory anew on every step.
func tuneAllocator() { C.keep_memory() }

// returnMemory gives the system what is free now. The tuned allocator would keep all that the compiler has used.
func returnMemory() { C.return_memory() }
