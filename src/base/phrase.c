#include "base/phrase.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

rr_phrase rr_say_seconds(double seconds) {
    static const struct {
        double below, major, minor;
        const char *major_name, *minor_name;
    } units[] = {
        {3599.5, 60, 1, "min", "s"}, {172770, 3600, 60, "h", "min"}, {1e8, 86400, 3600, "d", "h"}};
    rr_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, seconds < 0.1 ? "%.1g s" : "%.2g s", seconds);
    for (size_t i = 0; i < RR_COUNT(units) && seconds >= 59.5; i++) {
        if (seconds >= units[i].below) continue;
        const int parts = (int)lround(seconds / units[i].minor);
        const int per_major = (int)(units[i].major / units[i].minor);
        snprintf(phrase.text, sizeof phrase.text, "%d %s %d %s", parts / per_major,
                 units[i].major_name, parts % per_major, units[i].minor_name);
        break;
    }
    return phrase;
}

rr_phrase rr_say_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < RR_COUNT(units); unit++) bytes /= 1000;
    rr_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.3g %s", bytes, units[unit]);
    return phrase;
}
