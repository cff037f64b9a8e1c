/* One row that carries most of a score. */
#include <math.h>

#include "audit/labels.h"
#include "measure/validate.h"

bool audit_dominant_row(const Study *study, const uint32_t *lines, Findings *findings, fl_error *error) {
    const Lab *lab = &study->lab;
    const Score *score = study_subject(study);
    score = score && score_dominated(lab, score) ? score : study->choice.pick;
    if (!score || !score->held_out || !score_dominated(lab, score) ||
        score->validation <= study->standard.negligible)
        return true;
    g_auto(Arena) arena = {0};
    const double *means = held_out_means(lab, score, &arena);
    if (!means)
        return fail_memory(error);
    size_t worst = 0;
    double most = 0;
    for (size_t row = 0; row < lab->data->rows; row++) {
        double share = dataset_weight(lab->data, row) * pow(means[row] - lab->data->target[row], 2);
        if (share > most) {
            most = share;
            worst = row;
        }
    }
    Finding *finding =
        findings_add(findings, "dominant-row",
                     "Most of the held-out error of %s comes from line %u, or the rows tied to it, so the "
                     "scores say little about the rest. Check its cells and any weight; if they are right, "
                     "--metric mae is less swayed.",
                     score->name, lines[worst]);
    put_count(finding_evidence(finding), "line", lines[worst]);
    return true;
}
