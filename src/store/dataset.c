#include "store/dataset.h"

#include "store/h5.h"

bool rr_is_hdf5(const char *path) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return H5Fis_hdf5(path) > 0;
}
