#include "diagnose/course.h"

#include <math.h>

#include "base/text.h"
#include "family/spec.h"
#include "measure/tally.h"

/* One cut is noisy, so a loss is clearly better only by this ratio, and by this share of the constant's. */
static const double CLEAR_RATIO = 1.25, CLEAR_SHARE = 0.01;
enum { FEWEST_ROWS_FOR_RIVALS = 10, MOST_RATES_TRIED = 5 };

static const char *const RIVALS[] = {"boost:rounds=100,leaves=8,leaf=5", "mlp:layers=24x24"};
enum { RIVAL_COUNT = G_N_ELEMENTS(RIVALS) };

typedef struct {
    Course *courses;
    size_t count;
    FitTask task;
    Rows scored;
    double rival_losses[RIVAL_COUNT];
} Following;

const char *cure_name(Cure cure) {
    static const char *const names[] = {"none", "train-longer", "stop-earlier", "lower-rate", "richer-model"};
    return names[cure];
}

static Judgement judge(const Trace *trace) {
    size_t count = trace->count;
    Judgement judgement =
        curve_judge(&(Curves){.train = {trace->loss, count},
                              .validation = {trace->validation, trace->validation ? count : 0},
                              .update_sizes = trace->update_sizes,
                              .reversals = trace->reversals});
    if (trace->overflowed) {
        judgement.verdict = CURVE_DIVERGED;
        judgement.cause = CAUSE_NOT_FINITE;
    }
    return judgement;
}

static bool is_unstable(CurveVerdict verdict) {
    return verdict == CURVE_OSCILLATING || verdict == CURVE_DIVERGED;
}

static double last_loss(const Trace *trace) {
    return trace->loss[trace->count - 1];
}

static bool clearly_better(const Trace *trace, double loss, double than) {
    return CLEAR_RATIO * loss + CLEAR_SHARE * trace->constant_loss < than;
}

/* The last training loss at this rate; NaN if that fit is unstable too, or ends worse than it began. */
static bool try_rate(TraceRequest request, double rate, double *loss, fl_error *error) {
    g_auto(Arena) arena = {0};
    Trace trace = {0};
    Model model = *request.model;
    model.rung.value[family_option(model.family, "rate")] = rate;
    request.model = &model;
    request.find_rates = false;
    if (!trace_run(&trace, &request, &arena, error))
        return false;
    *loss = is_unstable(judge(&trace).verdict) || last_loss(&trace) > trace.loss[0] ? NAN : last_loss(&trace);
    return true;
}

static bool find_lower_rate(Course *course, const TraceRequest *request, fl_error *error) {
    const Trace *trace = &course->trace;
    double rate = trace->automatic_rate < trace->rate / 1.5 ? trace->automatic_rate : trace->rate / 3;
    course->working_loss = NAN;
    for (size_t tried = 0; tried < MOST_RATES_TRIED && isnan(course->working_loss); tried++, rate /= 4) {
        course->working_rate = round_to_digits(rate, 2);
        if (!try_rate(*request, course->working_rate, &course->working_loss, error))
            return false;
    }
    course->working_rate = isnan(course->working_loss) ? NAN : course->working_rate;
    return true;
}

/* If the automatic rate does clearly better, it was the rate that held the fit back, and not the model. */
static bool test_own_rate(Course *course, const TraceRequest *request, fl_error *error) {
    const Trace *trace = &course->trace;
    double ratio = trace->automatic_rate / trace->rate, loss = NAN;
    course->working_rate = trace->rate;
    course->working_loss = last_loss(trace);
    bool has_arrived =
        ratio < 1 && trace->rate < trace->rate_limit && last_loss(trace) < trace->loss[0] / 1000;
    bool overfits_calmly = course->verdict == CURVE_OVERFIT && !(trace->rate > trace->rate_limit);
    if (has_arrived || overfits_calmly || (ratio > 0.5 && ratio < 2))
        return true;
    if (!try_rate(*request, trace->automatic_rate, &loss, error))
        return false;
    bool was_stuck = course->judgement.cause == CAUSE_NEVER_LEARNT && loss < 0.95 * course->working_loss;
    if (was_stuck || clearly_better(trace, loss, course->working_loss)) {
        course->working_rate = trace->automatic_rate;
        course->working_loss = loss;
        course->verdict =
            ratio > 1 || course->verdict == CURVE_IMPROVING ? CURVE_IMPROVING : CURVE_OSCILLATING;
    }
    return true;
}

static bool follow_course(Course *course, const TraceRequest *request, fl_error *error) {
    if (!trace_run(&course->trace, request, &course->arena, error))
        return false;
    course->judgement = judge(&course->trace);
    course->verdict = course->judgement.verdict;
    return (is_unstable(course->verdict) ? find_lower_rate : test_own_rate)(course, request, error);
}

static bool score_rival(const char *name, const FitTask *task, Rows scored, double *loss, fl_error *error) {
    g_auto(Arena) arena = {0};
    Spec spec;
    Fitted fitted;
    Tally tally;
    TallyRequest request = {.data = task->data, .loss = task->data->classes ? LOSS_LOG : LOSS_SQUARED};
    if (!spec_parse(&spec, name, &arena, error))
        return false;
    Strand strand = model_strand(spec.models);
    if (!fitted_make(&fitted, &strand, *task, &arena, error) ||
        !tally_rows(&tally, &request, &fitted, scored, &arena, task->worker, error))
        return false;
    *loss = fitted_settled(&fitted, 0) ? tally.loss[0] / tally.weight : NAN;
    return true;
}

static bool run_job(void *context, size_t index, Worker *worker, fl_error *error) {
    Following *following = context;
    FitTask task = following->task;
    task.worker = worker;
    if (index < following->count) {
        Course *course = &following->courses[index];
        return follow_course(course, &(TraceRequest){&course->model, task, following->scored, true}, error);
    }
    size_t rival = index - following->count;
    return score_rival(RIVALS[rival], &task, following->scored, &following->rival_losses[rival], error);
}

static void conclude(Course *course, const Following *following, size_t rivals) {
    const Trace *trace = &course->trace;
    course->rival_loss = NAN;
    for (size_t rival = 0; rival < rivals; rival++) {
        double loss = following->rival_losses[rival] / trace->unit / trace->unit;
        if (isfinite(loss) && !(course->rival_loss <= loss)) {
            course->rival_loss = loss;
            course->rival = RIVALS[rival];
        }
    }
    bool is_flat = course->verdict == CURVE_CONVERGED ||
                   (course->verdict == CURVE_INCONCLUSIVE && course->judgement.cause == CAUSE_DRIFTING);
    if (is_flat &&
        clearly_better(trace, course->rival_loss, fmin(last_loss(trace), course->judgement.best_value)))
        course->verdict = CURVE_UNDERFIT;
    course->cure = is_unstable(course->verdict)                                 ? CURE_LOWER_RATE
                   : course->verdict == CURVE_IMPROVING                         ? CURE_TRAIN_LONGER
                   : course->verdict == CURVE_UNDERFIT                          ? CURE_RICHER_MODEL
                   : course->verdict == CURVE_OVERFIT && trace->kept_epoch == 0 ? CURE_STOP_EARLIER
                                                                                : CURE_NONE;
}

bool courses_follow(Course *courses, size_t count, const Dataset *data, const Plan *plan, Crew crew,
                    fl_error *error) {
    g_auto(Arena) arena = {0};
    Resample resample;
    if (!plan_resample(plan, 0, &arena, &resample, error))
        return false;
    Following following = {courses, count, resample_task(data, plan, &resample, &arena), resample.score};
    size_t rivals = resample.score.count >= FEWEST_ROWS_FOR_RIVALS && data->feature_count ? RIVAL_COUNT : 0;
    crew.stage = "training";
    if (!(!arena.failed || fail_memory(error)) ||
        !parallel_for(&crew, count + rivals, run_job, &following, error))
        return false;
    for (size_t at = 0; at < count; at++)
        conclude(&courses[at], &following, rivals);
    return true;
}
