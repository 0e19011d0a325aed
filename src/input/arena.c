#include "input/arena.h"

#include <stdlib.h>

struct rr_arena {
    size_t count, capacity;
    void **blocks;
};

rr_arena *rr_arena_create(void) {
    return RR_NEW(rr_arena, 1);
}

void *rr_arena_keep(rr_arena *arena, void *block) {
    arena->blocks = rr_reserve(arena->blocks, &arena->capacity, arena->count + 1, sizeof(void *));
    return arena->blocks[arena->count++] = block;
}

void rr_arena_destroy(rr_arena *arena) {
    if (!arena) return;
    for (size_t i = 0; i < arena->count; i++) free(arena->blocks[i]);
    free(arena->blocks);
    free(arena);
}
