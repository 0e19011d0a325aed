#include "input/fitted.h"

#include <stdlib.h>

#include "base/memory.h"

void rr_variable_free(rr_variable *variable) {
    for (int i = 0; variable->levels && i < variable->level_count; i++) free(variable->levels[i]);
    free(variable->levels);
    free(variable->name);
    *variable = (rr_variable){};
}

void rr_fitted_free(rr_fitted *model) {
    rr_network_free(&model->network);
    for (int j = 0; model->variables && j < model->variable_count; j++)
        rr_variable_free(&model->variables[j]);
    free(model->variables);
    free(model->inputs);
    free(model->response);
    *model = (rr_fitted){};
}

int rr_fitted_variables_used(const rr_fitted *model, bool *used) {
    bool *reads = RR_NEW(bool, model->network.width[0]);
    rr_network_inputs_used(&model->network, reads);
    int count = 0;
    for (int i = 0; i < model->network.width[0]; i++) {
        bool *variable = &used[model->inputs[i].variable];
        count += reads[i] && !*variable;
        *variable |= reads[i];
    }
    free(reads);
    return count;
}
