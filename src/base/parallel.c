#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#include "base/arena.h"

/* A turn is long beside the cost of refilling a core's cache, and short beside any job worth balancing. */
enum { TURN_MICROSECONDS = 15000, WATCH_NANOSECONDS = 100000000, SECOND = 1000000000 };

/* With 5 jobs and 2 cores, 3 workers share 2 seats until the odd job is done; the rest then divide evenly. */
typedef struct {
    Job job;
    void *context;
    size_t count;
    pthread_mutex_t lock;
    pthread_cond_t seat_freed, worker_left;
    size_t tickets, seats; /* ticket t may run once t < seats */
    size_t next, finished, working, failed_job;
    atomic_bool cancelled;
    fl_error error;
} Queue;

struct Worker {
    Queue *queue;
    pthread_t thread;
    bool one_job_only;
    gint64 turn_ends;
};

static void take_seat(Worker *worker) {
    Queue *queue = worker->queue;
    for (size_t ticket = queue->tickets++; ticket >= queue->seats;)
        pthread_cond_wait(&queue->seat_freed, &queue->lock);
    worker->turn_ends = g_get_monotonic_time() + TURN_MICROSECONDS;
}

static void leave_seat(Queue *queue) {
    queue->seats++;
    pthread_cond_broadcast(&queue->seat_freed);
}

static bool fail_cancelled(fl_error *error) {
    error_set(error, FL_CANCELLED, "interrupted; nothing was saved");
    return false;
}

bool crew_continue(const Crew *crew, fl_error *error) {
    return !crew->watch || crew->watch(crew->watcher, crew->stage, 0) || fail_cancelled(error);
}

bool worker_continue(Worker *worker, fl_error *error) {
    if (!worker)
        return true;
    Queue *queue = worker->queue;
    if (g_get_monotonic_time() > worker->turn_ends) {
        pthread_mutex_lock(&queue->lock);
        leave_seat(queue);
        take_seat(worker);
        pthread_mutex_unlock(&queue->lock);
    }
    return !queue->cancelled || fail_cancelled(error);
}

static void *work(void *argument) {
    Worker *worker = argument;
    Queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    take_seat(worker);
    while (queue->next < queue->count && queue->failed_job == SIZE_MAX && !queue->cancelled) {
        size_t index = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        fl_error error;
        bool done = queue->job(queue->context, index, worker, &error);
        pthread_mutex_lock(&queue->lock);
        queue->finished++;
        if (!done && index < queue->failed_job) {
            queue->failed_job = index;
            queue->error = error;
        }
        if (worker->one_job_only)
            break;
    }
    leave_seat(queue);
    queue->working--;
    pthread_cond_signal(&queue->worker_left);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* Entered and left with the lock held. */
static void watch_until_done(const Crew *crew, Queue *queue) {
    while (queue->working > 0) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + WATCH_NANOSECONDS) / SECOND;
        until.tv_nsec = (until.tv_nsec + WATCH_NANOSECONDS) % SECOND;
        if (pthread_cond_timedwait(&queue->worker_left, &queue->lock, &until) == 0 || !crew->watch)
            continue;
        double done = (double)queue->finished / (double)queue->count;
        pthread_mutex_unlock(&queue->lock);
        if (!crew->watch(crew->watcher, crew->stage, done))
            queue->cancelled = true;
        pthread_mutex_lock(&queue->lock);
    }
}

bool parallel_for(const Crew *crew, size_t count, Job job, void *context, fl_error *error) {
    if (!crew_continue(crew, error))
        return false;
    if (count == 0)
        return true;
    size_t seats = MIN(crew->threads, count), wanted = seats + count % seats, started = 0;
    g_auto(Arena) arena = {0};
    Worker *workers = ARENA_NEW(&arena, Worker, wanted);
    if (!workers)
        return fail_memory(error);
    Queue queue = {.job = job,
                   .context = context,
                   .count = count,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .seat_freed = PTHREAD_COND_INITIALIZER,
                   .worker_left = PTHREAD_COND_INITIALIZER,
                   .seats = seats,
                   .failed_job = SIZE_MAX};
    pthread_mutex_lock(&queue.lock);
    for (; started < wanted; started++) {
        workers[started] = (Worker){.queue = &queue, .one_job_only = started >= seats};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    queue.working = started;
    watch_until_done(crew, &queue);
    pthread_mutex_unlock(&queue.lock);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);

    if (started == 0)
        return fail_memory(error);
    if (queue.cancelled)
        return fail_cancelled(error);
    if (queue.failed_job != SIZE_MAX)
        *error = queue.error;
    return queue.failed_job == SIZE_MAX;
}
