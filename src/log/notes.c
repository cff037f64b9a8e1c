#include "log/notes.h"

#include <math.h>

#include "base/text.h"
#include "curve/shape.h"
#include "curve/spikes.h"

typedef struct {
    const LogRuns *runs;
    const LogChoice *choice;
    const LogRun *run;
    const Judgement *judgement;
    Findings *findings;
} Subject;

StepText step_text(const char *step_name, double step) {
    StepText text;
    g_snprintf(text.text, sizeof text.text, "%.30s %s", step_name, trimmed_text(step, 12).text);
    for (char *letter = text.text; *letter && *letter != ' '; letter++)
        *letter = g_ascii_tolower(*letter);
    return text;
}

static StepText step_of(const Subject *subject, double step) {
    return step_text(subject->runs->step_name, step);
}

static void note_not_finite(const Subject *subject, Points curve, const char *which) {
    size_t count = 0, first = 0;
    for (size_t i = 0; i < curve.count; i++)
        if (!isfinite(curve.values[i]) && count++ == 0)
            first = i;
    if (count)
        findings_add(
            subject->findings, "not-finite", "%s is NaN or infinite at %s of %s points, first at %s, and %s.",
            which, count_text(count).text, count_text(curve.count).text,
            step_of(subject, curve.steps[first]).text,
            isfinite(curve.values[curve.count - 1]) ? "the run recovered" : "had not recovered by the end");
}

static void note_spikes(const Subject *subject, Points curve, const Sum *sum, const char *which) {
    if (!curve.count || sum->parts[0]->meaning.kind <= KIND_SCORE)
        return;
    Spikes spikes = spikes_find(points_series(curve));
    if (spikes.count)
        findings_add(subject->findings, "spike",
                     "%s spiked %s time%s, at worst from %s to %s at %s, and %s. Clipping the gradients or a "
                     "lower learning rate usually stops that.",
                     which, count_text(spikes.count).text, spikes.count == 1 ? "" : "s",
                     rounded_text(spikes.level, 3).text, rounded_text(spikes.peak, 3).text,
                     step_of(subject, spikes.step).text,
                     spikes.recovered ? "the run recovered" : "had not recovered by the end");
}

/* A trainer that skips a bad update logs a smooth loss, and only its gradient norm shows the fault. */
static void note_hidden_faults(const Subject *subject) {
    Points train = subject->run->train;
    if (!train.count || subject->judgement->cause == CAUSE_NOT_FINITE)
        return;
    const uint32_t *records = subject->choice->train.parts[0]->records;
    EACH_TRACK (track, subject->runs->book) {
        if (track->finite == track->count ||
            !(strstr(track->meaning.stem, "grad") || strstr(track->meaning.stem, "norm")))
            continue;
        size_t count = 0, at = 0;
        for (size_t i = 0; i < track->count; i++) {
            bool within =
                subject->runs->count == 1 || (track->records[i] >= records[train.positions[0]] &&
                                              track->records[i] <= records[train.positions[train.count - 1]]);
            if (within && !isfinite(track->values[i]) && count++ == 0)
                while (at + 1 < train.count && records[train.positions[at + 1]] <= track->records[i])
                    at++;
        }
        if (!count)
            continue;
        findings_add(
            subject->findings, "hidden-nan",
            "'%s' is NaN or infinite %s time%s, first at %s, though the loss goes on. Those updates "
            "were probably skipped. A few are normal in half precision; for more, lower the learning rate.",
            track->name, count_text(count).text, count == 1 ? "" : "s",
            step_of(subject, train.steps[at]).text);
        return;
    }
}

static void note_validation_ahead(const Subject *subject) {
    const LogChoice *choice = subject->choice;
    if (choice->measures_differ || subject->run->train.count < 2 || subject->run->validation.count < 2)
        return;
    Shape train, validation;
    shape_of(&train, points_series(subject->run->train), choice->higher_is_better);
    shape_of(&validation, points_series(subject->run->validation), choice->higher_is_better);
    if (!train.count || validation.count < 2)
        return;
    size_t ahead = 0, later = validation.count - validation.count / 2;
    for (size_t i = validation.count / 2; i < validation.count; i++)
        ahead += validation.losses[i] < shape_level_at_step(&train, validation.steps[i]);
    if (5 * ahead >= 4 * later)
        findings_add(
            subject->findings, "validation-beats-training",
            "Validation is better than training, which is no sign of overfitting. Likely causes: dropout, "
            "augmentation or a penalty counts only in training, and training is averaged over the epoch "
            "while validation comes at its end. Failing those, the validation rows are easier, or leak.");
    else if (train.losses[0] > 0 && shape_level_at_step(&validation, train.steps[0]) > 5 * train.losses[0] &&
             validation.lowest > train.losses[0])
        findings_add(subject->findings, "scales-differ",
                     "Validation is far above training from the first point on. They are probably different "
                     "losses, so read their shapes and not the gap between them.");
}

static void note_overconfidence(const Subject *subject) {
    const Track *score = subject->choice->score;
    Points loss = subject->run->validation;
    CurveCause cause = subject->judgement->cause;
    if (!score || (cause != CAUSE_TURNED && cause != CAUSE_JUST_TURNED))
        return;
    while (loss.count && loss.positions[loss.count - 1] >= score->count)
        loss.count--;
    size_t turn = series_best(points_series(loss), false), best = turn;
    double after = 0;
    for (size_t i = turn + 1; i < loss.count; i++) {
        double value = score->values[loss.positions[i]];
        best = value > score->values[loss.positions[best]] ? i : best;
        after += value - score->values[loss.positions[turn]];
    }
    if (after > 0)
        findings_add(
            subject->findings, "overconfidence",
            "The validation loss rises while '%s' still improves: the model is growing overconfident "
            "where it is wrong. The loss is best at %s (%s), and '%s' at %s (%s). Keep the first for "
            "probabilities and the second for labels; label smoothing narrows the difference.",
            score->name, step_of(subject, loss.steps[turn]).text, rounded_text(loss.values[turn], 4).text,
            score->name, step_of(subject, loss.steps[best]).text,
            rounded_text(score->values[loss.positions[best]], 4).text);
}

static void note_noise(const Subject *subject) {
    const Judgement *judgement = subject->judgement;
    if (judgement->validated && judgement->noise > 0.2 * fabs(judgement->final_value))
        findings_add(
            subject->findings, "noisy-validation",
            "Validation jumps by about %s from point to point, so its best value is partly luck. Use "
            "more validation rows or a lower learning rate.",
            rounded_text(judgement->noise, 2).text);
}

static void note_missing_series(const Subject *subject) {
    const Track *candidate = NULL;
    EACH_TRACK (track, subject->runs->book)
        if (!candidate && track->meaning.kind == KIND_SCORE && !track->meaning.role &&
            subject->choice->train.count &&
            track->records[0] != subject->choice->train.parts[0]->records[0] && track->count > 1)
            candidate = track;
    g_autofree char *hint =
        candidate ? g_strdup_printf(" If '%s' is measured on held-out rows, give it as --validation.",
                                    candidate->name)
                  : g_strdup("");
    if (!subject->judgement->validated)
        findings_add(
            subject->findings, "no-validation",
            "There is no validation series, so this log cannot show overfitting, the best step to keep, "
            "or how the model does on new rows.%s",
            hint);
    else if (!subject->run->train.count)
        findings_add(
            subject->findings, "no-training",
            "There is no training series, so a rise in validation cannot be told from unstable training.");
}

static void note_other_sets(const Subject *subject) {
    const Track *taken = subject->choice->validation.parts[0];
    if (subject->choice->validation.count != 1 || taken->meaning.kind != KIND_LOSS ||
        !strchr(taken->meaning.stem, ' '))
        return;
    EACH_TRACK (track, subject->runs->book)
        if (track != taken && track->meaning.kind == KIND_LOSS &&
            track->meaning.role == taken->meaning.role) {
            findings_add(subject->findings, "other-validation",
                         "The log has other validation losses, such as '%s'; --validation chooses one.",
                         track->name);
            return;
        }
}

static void note_guesses(const Subject *subject) {
    const LogChoice *choice = subject->choice;
    const Track *judged = choice_judged(choice)->parts[0];
    if (choice->direction_guessed)
        findings_add(
            subject->findings, "direction-guessed",
            "That %s '%s' is better is a guess from the way it first moved; --better %s overrules it.",
            choice->higher_is_better ? "a higher" : "a lower", judged->name,
            choice->higher_is_better ? "lower" : "higher");
    if (choice->training_guessed)
        findings_add(subject->findings, "training-guessed",
                     "'%s' is taken for the training set, as is the custom; --train none overrules that.",
                     choice->train.parts[0]->name);
    if (choice->validation.count && judged->meaning.role == ROLE_TEST)
        findings_add(subject->findings, "test-as-validation",
                     "'%s' is taken for validation. If a step is chosen by it, it is no longer a fair test.",
                     judged->name);
}

static void note_repairs(const Subject *subject) {
    const LogRun *run = subject->run;
    if (run->rewinds)
        findings_add(subject->findings, "resumed",
                     "The run was resumed from an earlier step; the points that it then redid are left out.");
    if (run->recounts)
        findings_add(
            subject->findings, "resumed",
            "The counter starts again while the curve carries on, so this is taken for one resumed run, "
            "and its steps are counted on.");
    if (!isnan(run->afterword))
        findings_add(subject->findings, "after-training",
                     "A last validation value, %s, was logged after training ended, and is left out.",
                     rounded_text(run->afterword, 4).text);
    if (run->batched)
        findings_add(subject->findings, "averaged",
                     "Validation has several values to a step, which are averaged.");
    if (run->stretched)
        findings_add(subject->findings, "steps-differ",
                     "The two series count their steps differently. Steps here are those of validation.");
    if (subject->runs->book->damaged)
        findings_add(subject->findings, "damaged", "Part of the log is damaged, and is left out.");
}

void log_notes(const LogRuns *runs, const LogRun *run, const Judgement *judgement, Findings *findings) {
    Subject subject = {runs, &runs->choice, run, judgement, findings};
    note_missing_series(&subject);
    note_overconfidence(&subject);
    note_not_finite(&subject, run->train, "Training");
    if (judgement->validated)
        note_not_finite(&subject, run->validation, "Validation");
    note_hidden_faults(&subject);
    note_spikes(&subject, run->train, &runs->choice.train, "Training");
    note_spikes(&subject, run->validation, &runs->choice.validation, "Validation");
    note_noise(&subject);
    note_validation_ahead(&subject);
    note_other_sets(&subject);
    note_guesses(&subject);
    note_repairs(&subject);
}
