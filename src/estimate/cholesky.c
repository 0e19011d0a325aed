#include "estimate/cholesky.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/scalapack.h"

/* A matrix dealt in square blocks over the grid. Its storage is kept from call to call. */
typedef struct {
    int rows, columns, local_rows, local_columns, descriptor[9];
    double *values;
    size_t capacity;
} dealt_matrix;

struct rr_cholesky {
    rr_group group;
    int handle, context, grid_rows, grid_columns, my_row, my_column, block;
    dealt_matrix factor, right_side;
};

typedef enum { TO_GRID, FROM_GRID } direction;
typedef enum { WHOLE, LOWER } part;

static const int ZERO = 0, ONE = 1;

rr_cholesky *rr_cholesky_create(const rr_group *group) {
    rr_cholesky *solver = RR_NEW(rr_cholesky, 1);
    int sides[2] = {0, 0};
    MPI_Dims_create(group->size, 2, sides);
    solver->group = *group;
    solver->context = solver->handle = Csys2blacs_handle(group->comm);
    Cblacs_gridinit(&solver->context, "R", sides[1], sides[0]);
    Cblacs_gridinfo(solver->context, &solver->grid_rows, &solver->grid_columns, &solver->my_row,
                    &solver->my_column);
    return solver;
}

void rr_cholesky_destroy(rr_cholesky *solver) {
    if (!solver) return;
    Cblacs_gridexit(solver->context);
    Cfree_blacs_system_handle(solver->handle);
    free(solver->factor.values);
    free(solver->right_side.values);
    free(solver);
}

/* ScaLAPACK factors a diagonal block column by column, so small matrices want small blocks. */
static int block_for(int order) {
    return order <= 400 ? 64 : 128;
}

static void shape(const rr_cholesky *solver, dealt_matrix *matrix, int rows, int columns) {
    const int *block = &solver->block;
    matrix->rows = rows;
    matrix->columns = columns;
    matrix->local_rows = numroc_(&rows, block, &solver->my_row, &ZERO, &solver->grid_rows);
    matrix->local_columns =
        numroc_(&columns, block, &solver->my_column, &ZERO, &solver->grid_columns);
    const int stride = RR_MAX(1, matrix->local_rows);
    int info;
    descinit_(matrix->descriptor, &rows, &columns, block, block, &ZERO, &ZERO, &solver->context,
              &stride, &info);
    const size_t needed = (size_t)stride * (size_t)matrix->local_columns;
    if (matrix->values && needed <= matrix->capacity) return;
    free(matrix->values);
    matrix->values = RR_NEW(double, needed);
    matrix->capacity = needed;
}

static int global_index(int local, int block, int place, int places) {
    return (local / block * places + place) * block + local % block;
}

/* Copies this rank's blocks between the grid and the whole matrix. */
static void copy_blocks(const rr_cholesky *solver, dealt_matrix *matrix, double *whole,
                        direction way, part wanted) {
    const int block = solver->block;
    /* With one grid row, a column is one run. */
    const int run = solver->grid_rows == 1 ? matrix->rows : block;
    for (int j = 0; j < matrix->local_columns; j++) {
        const int column = global_index(j, block, solver->my_column, solver->grid_columns);
        for (int i = 0; i < matrix->local_rows; i += run) {
            const int row = global_index(i, block, solver->my_row, solver->grid_rows);
            const int above = wanted == LOWER ? RR_MAX(0, column - row) : 0;
            const int count = RR_MIN(run, matrix->local_rows - i) - above;
            if (count <= 0) continue;
            double *mine = matrix->values + (size_t)j * matrix->local_rows + i + above;
            double *theirs = whole + (size_t)column * matrix->rows + row + above;
            memcpy(way == TO_GRID ? mine : theirs, way == TO_GRID ? theirs : mine,
                   count * sizeof *mine);
        }
    }
}

/* Each entry has one owner, so the sum is exact. */
static void collect(const rr_cholesky *solver, dealt_matrix *matrix, double *whole, part wanted) {
    const size_t count = (size_t)matrix->rows * (size_t)matrix->columns;
    memset(whole, 0, count * sizeof *whole);
    copy_blocks(solver, matrix, whole, FROM_GRID, wanted);
    rr_group_sum(&solver->group, whole, count);
}

/* pdpotrf lets NaN through, but any entry that is not finite reaches the pivot of its row. */
static bool pivots_are_finite(const rr_cholesky *solver) {
    const dealt_matrix *factor = &solver->factor;
    const int block = solver->block;
    double faults = 0;
    for (int j = 0; j < factor->local_columns; j++) {
        const int column = global_index(j, block, solver->my_column, solver->grid_columns);
        if (column / block % solver->grid_rows != solver->my_row) continue;
        const int i = column / block / solver->grid_rows * block + column % block;
        faults += !isfinite(factor->values[(size_t)j * factor->local_rows + i]);
    }
    return rr_group_total(&solver->group, faults) == 0;
}

bool rr_cholesky_factor(rr_cholesky *solver, int order, const double *matrix) {
    dealt_matrix *factor = &solver->factor;
    int info;
    solver->block = block_for(order);
    shape(solver, factor, order, order);
    copy_blocks(solver, factor, (double *)matrix, TO_GRID, LOWER);
    pdpotrf_("L", &order, factor->values, &ONE, &ONE, factor->descriptor, &info, 1);
    return info == 0 && pivots_are_finite(solver);
}

/* Applies L^-1 for each 'N' in `steps` and L'^-1 for each 'T'. */
static void substitute(rr_cholesky *solver, const char *steps, int columns, double *b) {
    const dealt_matrix *factor = &solver->factor;
    dealt_matrix *side = &solver->right_side;
    const double unit = 1;
    if (factor->rows == 0 || columns == 0) return;
    shape(solver, side, factor->rows, columns);
    copy_blocks(solver, side, b, TO_GRID, WHOLE);
    for (const char *step = steps; *step; step++) {
        if (columns == 1)
            pdtrsv_("L", step, "N", &side->rows, factor->values, &ONE, &ONE, factor->descriptor,
                    side->values, &ONE, &ONE, side->descriptor, &ONE);
        else
            pdtrsm_("L", "L", step, "N", &side->rows, &columns, &unit, factor->values, &ONE, &ONE,
                    factor->descriptor, side->values, &ONE, &ONE, side->descriptor);
    }
    collect(solver, side, b, WHOLE);
}

void rr_cholesky_solve(rr_cholesky *solver, int columns, double *b) {
    substitute(solver, "NT", columns, b);
}

void rr_cholesky_whiten(rr_cholesky *solver, int columns, double *b) {
    substitute(solver, "N", columns, b);
}

void rr_cholesky_invert(rr_cholesky *solver, double *inverse) {
    dealt_matrix *factor = &solver->factor;
    const size_t order = (size_t)factor->rows;
    int info;
    pdpotri_("L", &factor->rows, factor->values, &ONE, &ONE, factor->descriptor, &info, 1);
    collect(solver, factor, inverse, LOWER);
    for (size_t j = 1; j < order; j++)
        for (size_t i = 0; i < j; i++) inverse[j * order + i] = inverse[i * order + j];
}
