#include <criterion/criterion.h>
#include <math.h>

#include "family/fitted.h"
#include "family/network/trainer.h"
#include "family/spec.h"
#include "support/sample.h"

static Spec parse(const char *text, Arena *arena) {
    Spec spec;
    fl_error error;
    cr_assert(spec_parse(&spec, text, arena, &error), "%s", error.message);
    return spec;
}

/* Fits on the first `rows` and predicts all. */
static double *predictions_of(const char *text, const Dataset *data, size_t rows, uint64_t key,
                              Arena *arena) {
    const Model *model = parse(text, arena).models;
    FitTask task = sample_task(data, sample_rows(0, rows, arena), &model->rung, 1, arena);
    task.key = key;
    return sample_predictions(model->family, &task, sample_rows(0, data->rows, arena), arena);
}

static bool same(const double *left, const double *right, size_t count) {
    size_t at = 0;
    while (at < count && left[at] == right[at])
        at++;
    return at == count;
}

Test(network, each_fit_starts_fresh) {
    enum { FITS = 20, ROWS = 60 };
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = ROWS, .numbers = 3}, &arena);
    const char *model = "mlp:layers=8x8,epochs=4,dropout=0.2,norm=batch,noise=0.1,patience=2";
    const double *first[FITS];
    for (size_t fit = 0; fit < FITS; fit++)
        first[fit] = predictions_of(model, &data, 30 + fit, fit, &arena);
    for (size_t fit = FITS; fit-- > 0;)
        cr_assert(same(first[fit], predictions_of(model, &data, 30 + fit, fit, &arena), ROWS));
    cr_assert_not(same(first[0], predictions_of(model, &data, 30, 1, &arena), ROWS));
}

Test(network, held_out_rows_teach_nothing) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 60, .numbers = 4}, &arena);
    for (size_t side = 0; side <= 2; side += 2) {
        data.image = (ImageShape){side, side};
        const double *before = predictions_of("mlp:layers=8,norm=batch", &data, 40, 0, &arena);
        ((double *)data.features[0].values)[59] = ((double *)data.target)[59] = 1e6 + (double)side;
        cr_assert(same(before, predictions_of("mlp:layers=8,norm=batch", &data, 40, 0, &arena), 59));
    }
}

Test(network, one_run_serves_a_ladder_of_epochs) {
    enum { ROWS = 50 };
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = ROWS, .numbers = 3}, &arena);
    Spec spec = parse("mlp:layers=6,epochs=2/9/auto", &arena);
    Rung rungs[] = {spec.models[0].rung, spec.models[1].rung, spec.models[2].rung};
    FitTask task = sample_task(&data, sample_rows(0, ROWS, &arena), rungs, 3, &arena);
    const double *together = sample_predictions(spec.models->family, &task, task.rows, &arena);
    for (size_t rung = 0; rung < 3; rung++)
        cr_assert(same(together + rung * ROWS,
                       predictions_of(model_name(&spec.models[rung], &arena), &data, ROWS, task.key, &arena),
                       ROWS));
}

Test(network, every_optimiser_takes_a_linear_model_to_the_exact_fit) {
    static const char *const models[] = {"sgd:epochs=300", "sgd:epochs=300,optimiser=momentum",
                                         "sgd:epochs=1000,optimiser=adam"};
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 300, .numbers = 3, .weighted = true}, &arena);
    const double *exact = predictions_of("poly:degree=1", &data, data.rows, 0, &arena);
    for (size_t at = 0; at < G_N_ELEMENTS(models); at++) {
        const double *learnt = predictions_of(models[at], &data, data.rows, 0, &arena);
        for (size_t row = 0; row < data.rows; row++)
            cr_assert_lt(fabs(learnt[row] - exact[row]), 1e-3, "%s", models[at]);
    }
}

Test(network, a_saved_fit_predicts_the_same) {
    static const char *const models[] = {"sgd:epochs=5", "mlp:layers=5x4,epochs=5,norm=batch",
                                         "mlp:layers=5,epochs=5,norm=layer,scale=no"};
    for (size_t at = 0; at < G_N_ELEMENTS(models); at++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(
            (SampleShape){
                .rows = 300, .numbers = 2, .categories = 2, .classes = at ? at + 1 : 0, .missing = 0.1},
            &arena);
        const Model *model = parse(models[at], &arena).models;
        Strand strand = model_strand(model);
        FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), NULL, 0, &arena);
        Fitted fitted, loaded;
        fl_error error;
        double before[900], after[900];
        cr_assert(fitted_make(&fitted, &strand, task, &arena, &error) && fitted_settled(&fitted, 0));
        g_autoptr(GVariant) record = fitted_save(&fitted);
        cr_assert(fitted_load(&loaded, model, record, &data, &arena));
        cr_assert(fitted_predict(&fitted, &data, task.rows, before, NULL, &error) &&
                  fitted_predict(&loaded, &data, task.rows, after, NULL, &error));
        cr_assert(same(before, after, data.rows * dataset_outputs(&data)));
        data.classes = 7;
        cr_assert_not(fitted_load(&loaded, model, record, &data, &arena));
    }
}

Test(network, degenerate_tables_give_finite_predictions) {
    static const SampleShape shapes[] = {{.rows = 1, .numbers = 2},
                                         {.rows = 30},
                                         {.rows = 30, .numbers = 2, .categories = 1, .missing = 1},
                                         {.rows = 5, .numbers = 300},
                                         {.rows = 25, .numbers = 2, .classes = 50}};
    static const char *const models[] = {"sgd:epochs=5", "sgd:intercept=no", "mlp:layers=4",
                                         "mlp:layers=1,norm=layer",
                                         "mlp:layers=4,epochs=9,norm=batch,optimiser=momentum"};
    for (size_t at = 0; at < G_N_ELEMENTS(shapes) * G_N_ELEMENTS(models); at++) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset(shapes[at / G_N_ELEMENTS(models)], &arena);
        const double *predictions =
            predictions_of(models[at % G_N_ELEMENTS(models)], &data, data.rows, 0, &arena);
        for (size_t cell = 0; cell < data.rows * dataset_outputs(&data); cell++)
            cr_assert(isfinite(predictions[cell]), "case %zu", at);
    }
}

Test(network, units_do_not_matter) {
    for (int exponent = -990; exponent <= 990; exponent += 1980) {
        g_auto(Arena) arena = {0};
        Dataset data = sample_dataset((SampleShape){.rows = 40, .numbers = 2}, &arena);
        const double *plain = predictions_of("mlp:layers=4,epochs=5", &data, data.rows, 0, &arena);
        for (size_t row = 0; row < data.rows; row++) {
            ((double *)data.target)[row] *= ldexp(1, exponent);
            ((double *)data.features[0].values)[row] *= ldexp(1, -exponent);
        }
        const double *scaled = predictions_of("mlp:layers=4,epochs=5", &data, data.rows, 0, &arena);
        for (size_t row = 0; row < data.rows; row++)
            cr_assert_lt(fabs(ldexp(scaled[row], -exponent) - plain[row]), 1e-4);
    }
}

Test(stopping, the_best_epoch_is_kept_when_the_limit_comes_first) {
    static const double losses[] = {0.9, 0.6, 0.5, 0.55, 0.6};
    Stopper stopper = {.patience = 5};
    for (size_t at = 0; at < G_N_ELEMENTS(losses); at++)
        cr_assert_eq(stopper_add(&stopper, losses[at]), at < 3);
    cr_assert(stopper.best_epoch == 3 && !stopper_done(&stopper));
}

Test(stopping, a_lucky_epoch_does_not_end_a_fit_that_still_improves) {
    Stopper stopper = {.patience = 8};
    for (size_t epoch = 1; epoch <= 60; epoch++) {
        stopper_add(&stopper, epoch == 5 ? 0.75 : 1 - 0.01 * (double)epoch);
        cr_assert_not(stopper_done(&stopper), "epoch %zu", epoch);
    }
    for (size_t epoch = 1; epoch <= 8; epoch++)
        stopper_add(&stopper, 0.5);
    cr_assert(stopper_done(&stopper) && stopper.best_epoch == 60);
}

Test(stopping, the_result_is_the_best_epochs_weights) {
    g_auto(Arena) arena = {0};
    Dataset data = sample_dataset((SampleShape){.rows = 60, .numbers = 12}, &arena);
    FitTask task = sample_task(&data, sample_rows(0, data.rows, &arena), NULL, 0, &arena);
    Recipe recipe =
        recipe_read(parse("mlp:layers=32,epochs=80,patience=500", &arena).models, &data, data.rows);
    Trainer trainer;
    fl_error error;
    double least = INFINITY, last = NAN;
    cr_assert(trainer_start(&trainer, &recipe, &task, &arena, &arena, &error));
    while (!trainer_done(&trainer) && trainer_run_epoch(&trainer, &error))
        least = fmin(least, last = network_loss(trainer.pass, trainer.parameters, &trainer.stopping));
    cr_assert(least < last &&
              network_loss(trainer.pass, trainer_result(&trainer), &trainer.stopping) == least);
}

Test(stopping, its_rows_obey_groups_and_time_and_are_fitting_rows) {
    enum { PEOPLE = 60, EACH = 5, ROWS = PEOPLE * EACH, FITTED = 240 };
    uint32_t person[ROWS];
    double day[ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        person[row] = row / EACH;
        day[row] = person[row];
    }
    for (int timed = 0; timed < 2; timed++) {
        g_auto(Arena) arena = {0};
        FitTask task = {
            .rows = sample_rows(0, FITTED, &arena), .ties = {person, timed ? day : NULL}, .gap = 3};
        Rows learning, stopping;
        cr_assert(stopping_split(&task, &learning, &stopping, &arena, &(fl_error){0}));
        cr_assert(stopping.count == 35 && stopping.index[stopping.count - 1] < FITTED);
        cr_assert_geq(learning.count, timed ? 190 : 205);
        for (const uint32_t *one = learning.index; one < learning.index + learning.count; one++)
            for (const uint32_t *other = stopping.index; other < stopping.index + stopping.count; other++)
                cr_assert(person[*one] != person[*other] && (!timed || day[*one] + 3 <= day[*other]));
    }
}
