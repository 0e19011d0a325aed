/* Many small blocks with one lifetime. Everything here is Local. */
#ifndef RR_INPUT_ARENA_H
#define RR_INPUT_ARENA_H

#include "base/memory.h"

typedef struct rr_arena rr_arena;

RR_ALLOCATES rr_arena *rr_arena_create(void);
/* Takes over a block from malloc, and returns it. */
RR_ALLOCATES void *rr_arena_keep(rr_arena *arena, void *block);
void rr_arena_destroy(rr_arena *arena);

#define RR_ARENA_NEW(arena, type, count) ((type *)rr_arena_keep((arena), RR_NEW(type, count)))
#define RR_ARENA_FORMAT(arena, ...) ((char *)rr_arena_keep((arena), rr_format(__VA_ARGS__)))

#endif
