#include <criterion/criterion.h>

#include "base/random.h"
#include "log/notes.h"
#include "log/read.h"

Test(log_names, mean_the_same_in_every_spelling) {
    static const struct {
        const char *name, *stem;
        Role role;
        Kind kind;
    } cases[] = {
        {"val/box_loss", "box loss", ROLE_VALIDATION, KIND_LOSS},
        {"valBoxLoss_epoch", "box loss", ROLE_VALIDATION, KIND_LOSS},
        {"Loss/Train", "loss", ROLE_TRAIN, KIND_LOSS},
        {"vloss", "loss", ROLE_VALIDATION, KIND_LOSS},
        {"valid_1's binary_logloss", "binary logloss", ROLE_VALIDATION, KIND_LOSS},
        {"learn:MultiClass", "multiclass", ROLE_TRAIN, KIND_LOSS},
        {"test-mape", "mape", ROLE_TEST, KIND_ERROR},
        {"val_top1_error", "top1 error", ROLE_VALIDATION, KIND_ERROR},
        {"metrics/mAP50", "map50", ROLE_NONE, KIND_SCORE},
        {"best_val_loss", "best loss", ROLE_VALIDATION, KIND_BYSTANDER},
        {"loss_scale", "loss scale", ROLE_NONE, KIND_BYSTANDER},
        {"value", "value", ROLE_NONE, KIND_UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Meaning meaning = name_meaning(span_of(cases[i].name));
        cr_assert_str_eq(meaning.stem, cases[i].stem);
        cr_assert(meaning.role == cases[i].role && meaning.kind == cases[i].kind, "%s", cases[i].name);
    }
}

static const char *const SAMPLES[] = {
    "epoch,loss,\"val_loss\"\n0,0.9,0.875\n1,0.5,0.625\n2,0.3,0.375\n0,0.8,0.875\n1,0.5,0.625\n",
    "{\"epoch\": 0, \"loss\": 0.9, \"val\": {\"loss\": 0.875}}\n{\"epoch\": 1, \"loss\": NaN, \"val\": "
    "{\"loss\": 0.625}}\n",
    "{\"loss\": [0.9, 0.5, 0.3], \"val_loss\": {\"0\": 0.875, \"1\": 0.625, \"2\": 0.375}}",
    "Epoch 1/3\n5/5 [====] - loss: 0.9 - val_loss: 0.875\nEpoch 2/3\n\033[1m5/5 - loss: 0.5 - val_loss: "
    "0.625\n",
    "[0]\ttrain-rmse:0.9\tvalid-rmse:0.875\n[1]\ttrain-rmse:0.5\tvalid-rmse:0.625\n",
};

/* In memory of exactly the promised size, so that a sanitiser sees any read past it. */
static LogRuns *runs_of(const char *text, size_t length) {
    g_autofree char *copy = g_malloc(length + 2);
    memcpy(copy, text, length);
    memcpy(copy + length, "\n", 2);
    Logbook *book = logbook_new();
    fl_error error;
    log_read(book, (Span){copy, length}, "value", false);
    return log_runs_new(book, &(LogRequest){0}, "sample", &error);
}

Test(log_read, a_cut_anywhere_invents_no_value_after_the_first_record) {
    for (size_t sample = 0; sample < G_N_ELEMENTS(SAMPLES); sample++) {
        size_t whole = strlen(SAMPLES[sample]),
               first = (size_t)(strstr(SAMPLES[sample], "0.875") - SAMPLES[sample]);
        for (size_t length = first + strlen("0.875}}\n"); length <= whole; length++) {
            g_autoptr(LogRuns) runs = runs_of(SAMPLES[sample], length);
            cr_assert(runs && runs->runs[0].validation.count >= (length == whole ? 2 : 1));
            for (const LogRun *run = runs->runs; run < runs->runs + runs->count; run++)
                for (size_t i = 0; i < run->validation.count; i++)
                    cr_assert_eq(run->validation.values[i], 0.875 - 0.25 * (double)i, "sample %zu cut at %zu",
                                 sample, length);
        }
    }
}

Test(log_read, damaged_text_gives_ordered_curves_or_an_error) {
    static const char letters[] = "\0\n\r\t\033\x80\xe2 ,;|\"{}[]:=/-.e0123456789n%(";
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = random_stream(seed, 0);
        g_autofree char *text = g_strdup(SAMPLES[seed % G_N_ELEMENTS(SAMPLES)]);
        uint32_t length = (uint32_t)strlen(text);
        for (uint32_t edits = random_below(&random, 8); edits > 0; edits--)
            text[random_below(&random, length)] = letters[random_below(&random, sizeof letters - 1)];
        g_autoptr(LogRuns) runs = runs_of(text, length);
        for (size_t index = 0; runs && index < runs->count; index++) {
            Points judged = run_judged(&runs->runs[index]);
            Judgement judgement = log_run_judge(runs, &runs->runs[index], 0.1);
            g_auto(Findings) findings = {0};
            log_notes(runs, &runs->runs[index], &judgement, &findings);
            cr_assert_gt(judged.count, 0);
            for (size_t i = 1; i < judged.count; i++)
                cr_assert_geq(judged.steps[i], judged.steps[i - 1], "seed %lu", (unsigned long)seed);
        }
    }
}
