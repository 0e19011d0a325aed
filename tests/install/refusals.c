/* Misuses the installed library. Prints each status and message. */
#include <math.h>
#include <relurate/relurate.h>
#include <stdio.h>

static double line(void *context, const double *x) {
    return *(const double *)context * x[0];
}

static void show(relurate_status status, const relurate_error *error) {
    printf("%d %s\n", status, error->text);
}

int main(void) {
    relurate_error error;
    relurate_theory theory;
    relurate_model *model;
    double slope = 10, x[] = {0.5, INFINITY}, y[2] = {1, 2};
    const relurate_class impossible = {1, (int[]){2}, (int[]){3}, (double[]){1}, 1};
    const relurate_fit_options misspelt = {.settings =
                                               (const char *[]){"network.efort=fast", NULL}};
    const relurate_function function = {1, 1, 2, line, &slope};

    show(relurate_bounds(&impossible, 100, 1, &theory, &error), &error);
    show(relurate_fit(2, 1, y, y, &misspelt, &model, &error), &error);
    show(relurate_fit(2, 1, x, y, NULL, &model, &error), &error);
    show(relurate_fit(0, 1, NULL, NULL, NULL, &model, &error), &error);
    show(relurate_load("absent.h5", 0, &model, &error), &error);
    show(relurate_construct(&function, 4, 0, &model, &error), &error);
    if (model || relurate_construct(&function, 0, 0, &model, NULL) != RELURATE_BAD_INPUT) return 1;

    slope = 1;
    if (relurate_construct(&function, 4, 0, &model, &error) != RELURATE_OK) return 1;
    show(relurate_predict(model, 1, 2, x, y, &error), &error);
    relurate_save(model, "line.h5", 0, NULL);
    show(relurate_save(model, "line.h5", 0, &error), &error);
    const relurate_summary summary = relurate_describe(model);
    relurate_free(model);
    return summary.sup_error <= summary.sup_error_bound ? 0 : 1;
}
