/* Uses each call of the library once, on f(x) = x1 x2. Leaves fitted.h5 and built.h5. */
#include <relurate/relurate.h>
#include <stdio.h>

enum { ROWS = 400 };

static double product(void *context, const double *x) {
    (void)context;
    return x[0] * x[1];
}

static relurate_status show_theory(relurate_error *error) {
    const relurate_class functions = {2, (int[]){5, 2}, (int[]){1, 2}, (double[]){2, 4}, 1};
    relurate_theory theory;
    const relurate_status status = relurate_bounds(&functions, 1e9, 1, &theory, error);
    if (!status) printf("bounds %.17g %.17g\n", theory.lower_bound, theory.upper_bound);
    return status;
}

static relurate_status fit(relurate_model **model, relurate_error *error) {
    static double x[ROWS][2], y[ROWS];
    for (int i = 0; i < ROWS; i++) {
        x[i][0] = (double)i / ROWS;
        x[i][1] = (double)(i * 153 % ROWS) / ROWS;
        y[i] = product(NULL, x[i]);
    }
    const char *settings[] = {"network.effort=fast", NULL};
    return relurate_fit(ROWS, 2, x[0], y, &(relurate_fit_options){.settings = settings}, model,
                        error);
}

static relurate_status construct(relurate_model **model, relurate_error *error) {
    const relurate_function function = {.inputs = 2, .beta = 2, .radius = 5, .value = product};
    return relurate_construct(&function, 8, 0, model, error);
}

/* Makes a model, saves it, and predicts f(0.5, 0.7) with what the file gives back. */
static relurate_status show_model(relurate_status (*make)(relurate_model **, relurate_error *),
                                  const char *path, relurate_error *error) {
    relurate_model *made, *loaded = NULL;
    double value;
    relurate_status status = make(&made, error);
    if (!status) status = relurate_save(made, path, 1, error);
    if (!status) status = relurate_load(path, 0, &loaded, error);
    if (!status) status = relurate_predict(loaded, 1, 2, (double[]){0.5, 0.7}, &value, error);
    if (!status) printf("%s %.17g %zu\n", path, value, relurate_describe(loaded).nonzeros);
    relurate_free(made);
    relurate_free(loaded);
    return status;
}

int main(void) {
    relurate_error error;
    relurate_status status = show_theory(&error);
    if (!status) status = show_model(fit, "fitted.h5", &error);
    if (!status) status = show_model(construct, "built.h5", &error);
    if (status) fprintf(stderr, "%s\n", error.text);
    return (int)status;
}
