#include "curve/watcher.h"

#include <glib.h>

#include "fitladder.h"

struct fl_watcher {
    Watcher watcher;
};

fl_watcher *fl_watcher_new(bool higher_is_better) {
    return g_memdup2(&(fl_watcher){{.higher_is_better = higher_is_better}}, sizeof(fl_watcher));
}

void fl_watcher_free(fl_watcher *watcher) {
    g_free(watcher);
}

fl_watch fl_watcher_add(fl_watcher *watcher, double value) {
    static const fl_watch calls[] = {[WATCH_GO_ON] = FL_GO_ON,
                                     [WATCH_TURNED] = FL_STOP_TURNED,
                                     [WATCH_STALLED] = FL_STOP_STALLED,
                                     [WATCH_NOT_FINITE] = FL_STOP_NOT_FINITE};
    return calls[watcher_add(&watcher->watcher, value)];
}

size_t fl_watcher_best(const fl_watcher *watcher) {
    return watcher->watcher.best_at;
}
