#include "base/launcher.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

const char *rr_launcher_rank(void) {
    static const char *const names[] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"};
    const char *rank = nullptr;
    for (size_t i = 0; i < RR_COUNT(names) && !rank; i++) rank = getenv(names[i]);
    return rank;
}

void rr_prepare_if_alone(void) {
    if (rr_launcher_rank()) return;
    /* A lone process needs no daemon and no fabric, which take 0.3 s to start. */
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    /* Such processes would all share one scratch directory, and delete it under each other. */
    const char *scratch = getenv("TMPDIR");
    char *directory =
        rr_format("%s/relurate.%d.%d", scratch ? scratch : "/tmp", getuid(), getpid());
    setenv("OMPI_MCA_orte_top_session_dir", directory, 0);
    free(directory);
}
