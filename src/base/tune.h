#include <stdlib.h>
#define T(name, value)                                                                             \
    __extension__({                                                                                \
        static double v_ = -12345;                                                                 \
        if (v_ == -12345) v_ = getenv(#name) ? atof(getenv(#name)) : (value);                      \
        v_;                                                                                        \
    })
