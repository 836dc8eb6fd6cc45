// Keeps a plugin's large blocks of memory for its next step.
//
// glibc serves a thread from heaps of 64 MB. It maps a larger block anew for each request, and unmaps a heap as soon
// as it is empty, whatever mallopt says. So each step of a large network would fault in all its memory again.
// The plugin's own calls of posix_memalign and free are therefore sent here. Nothing else in the process is affected.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(__LP64__)

enum { LARGE = 16 << 20, MOST_KEPT = 16, MOST_LENT = 1 << 30, PAGE = 4096 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *kept[MOST_KEPT];
static void *lent; // the block in use that is far larger than was asked for, if any

void release_blocks(void) {
	pthread_mutex_lock(&mutex);
	for (int i = 0; i < MOST_KEPT; i++) {
		free(kept[i]);
		kept[i] = NULL;
	}
	pthread_mutex_unlock(&mutex);
}

// take removes the smallest kept block that has room, or returns NULL. It may be up to an eighth too large.
// One block at a time may be larger still, up to MOST_LENT, so that steps on graphs of several sizes share their scratch memory.
static void *take(size_t alignment, size_t size) {
	void *block = NULL;
	size_t least = SIZE_MAX;
	int best = 0;
	pthread_mutex_lock(&mutex);
	for (int i = 0; i < MOST_KEPT; i++) {
		size_t room = malloc_usable_size(kept[i]);
		if (room >= size && room < least && (uintptr_t)kept[i] % alignment == 0) {
			best = i;
			least = room;
		}
	}
	bool fits = least != SIZE_MAX && least - size <= size / 8;
	if (fits || (lent == NULL && least <= MOST_LENT)) {
		block = kept[best];
		kept[best] = NULL;
		if (!fits) {
			lent = block;
		}
	}
	pthread_mutex_unlock(&mutex);
	return block;
}

static int plugin_memalign(void **block, size_t alignment, size_t size) {
	if (size < LARGE || alignment == 0) {
		return posix_memalign(block, alignment, size);
	}
	if ((*block = take(alignment, size)) != NULL) {
		return 0;
	}
	release_blocks(); // the work has changed, and what was kept must not add to its peak
	int fault = posix_memalign(block, alignment > PAGE ? alignment : PAGE, size);
	if (fault == 0) {
		madvise(*block, size, MADV_HUGEPAGE);
	}
	return fault;
}

static void plugin_free(void *block) {
	if (malloc_usable_size(block) >= LARGE) {
		pthread_mutex_lock(&mutex);
		if (block == lent) {
			lent = NULL;
		}
		for (int i = 0; i < MOST_KEPT && block != NULL; i++) {
			if (kept[i] == NULL) {
				kept[i] = block;
				block = NULL;
			}
		}
		pthread_mutex_unlock(&mutex);
	}
	free(block);
}

// keep_blocks rewrites the two functions' entries in the table through which a loaded library calls others.
// It leaves a library alone whose table is read-only.
void keep_blocks(const char *path) {
	void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	struct link_map *map;
	if (library == NULL || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) {
		return;
	}
	uintptr_t entries[DT_NUM] = {0};
	for (ElfW(Dyn) *d = map->l_ld; d->d_tag != DT_NULL; d++) {
		if (d->d_tag == DT_BIND_NOW || (d->d_tag == DT_FLAGS && (d->d_un.d_val & DF_BIND_NOW)) || (d->d_tag == DT_FLAGS_1 && (d->d_un.d_val & DF_1_NOW))) {
			return;
		}
		if (d->d_tag < DT_NUM) {
			entries[d->d_tag] = d->d_un.d_val;
		}
	}
	if (entries[DT_PLTREL] != DT_RELA || entries[DT_JMPREL] < map->l_addr) { // on some processors glibc leaves the addresses relative
		return;
	}
	const ElfW(Rela) *calls = (void *)entries[DT_JMPREL];
	const ElfW(Sym) *symbols = (void *)entries[DT_SYMTAB];
	for (size_t i = 0; i < entries[DT_PLTRELSZ] / sizeof *calls; i++) {
		const char *name = (char *)entries[DT_STRTAB] + symbols[ELF64_R_SYM(calls[i].r_info)].st_name;
		void **slot = (void **)(map->l_addr + calls[i].r_offset);
		if (strcmp(name, "posix_memalign") == 0) {
			*slot = plugin_memalign;
		} else if (strcmp(name, "free") == 0) {
			*slot = plugin_free;
		}
	}
}

#else

void release_blocks(void) {}
void keep_blocks(const char *path) {}

#endif
