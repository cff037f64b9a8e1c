#include "log/names.h"

#define TRAIN_WORDS "train|training|learn|dtrain|trn|tr"
#define TEST_WORDS "test|testing|dtest|tst|cv"
#define VALIDATION_WORDS                                                                                     \
    "val|valid|validation|validate|validating|eval|evaluation|dev|dval|dvalid|vld|"                          \
    "vali|holdout|oob"
#define BATCH_WORDS "step|steps|batch|minibatch|iter|iteration|iterations|running"
#define FILLER_WORDS                                                                                         \
    "epoch|avg|average|mean|total|overall|metric|metrics|s|vs|per|set|agg|main|history|hist|log|logs|list"
#define BYSTANDER_WORDS                                                                                      \
    "lr|time|timestamp|runtime|elapsed|eta|duration|sec|second|seconds|speed|throughput|memory|mem|norm|"    \
    "grad|gradient|scale|scaler|weight|decay|momentum|best|min|max|std|stdv|size|samples|tokens|params|"     \
    "parameters|flos|mfu|num|count|seed|fold|patience|unscaled"
#define LOSS_WORDS "loss|losses|logloss|mlogloss|nll|ce|bce|xent|crossentropy|cost|objective|multiclass"
#define ERROR_WORDS                                                                                          \
    "error|err|merror|mse|rmse|mae|mape|smape|msle|rmsle|nrmse|l1|l2|huber|quantile|pinball|poisson|"        \
    "tweedie|nloglik|deviance|brier|entropy|perplexity|ppl|bpc|bpb|wer|cer|eer|fid|lpips|kl|ece|epe"
#define SCORE_WORDS                                                                                          \
    "acc|accuracy|accuracies|accs|auc|aucpr|prauc|auroc|auprc|ap|map|f1|fscore|precision|prec|recall|iou|"   \
    "miou|jaccard|dice|top|r2|bleu|rouge|meteor|psnr|ssim|ndcg|mrr|mcc|kappa|pearson|spearman|gini|reward|"  \
    "sensitivity|specificity|score"

Role word_role(Span word) {
    return span_listed_caseless(word, VALIDATION_WORDS) ? ROLE_VALIDATION
           : span_listed_caseless(word, TRAIN_WORDS)    ? ROLE_TRAIN
           : span_listed_caseless(word, TEST_WORDS)     ? ROLE_TEST
                                                        : ROLE_NONE;
}

int counter_rank(Span name) {
    static const char *const counters[] = {
        "index|unnamed: 0|",
        "epoch|epochs|ep|epoch_num|epoch_idx|current_epoch|train/epoch",
        "round|iter|iters|itr|it|iteration|iterations|batch|update|updates|num_updates|_step",
        "step|steps|global_step|globalstep|global step|train_step|train/global_step|trainer/global_step",
    };
    for (int rank = G_N_ELEMENTS(counters); rank > 0; rank--)
        if (span_listed_caseless(name, counters[rank - 1]))
            return rank;
    return name.length == 0;
}

static size_t digits_at_end(Span word) {
    size_t digits = 0;
    while (digits < word.length && g_ascii_isdigit(word.text[word.length - 1 - digits]))
        digits++;
    return digits;
}

static Kind word_kind(Span word) {
    Span letters = {word.text, word.length - digits_at_end(word)}; /* top1, mAP50, loss2 */
    if (span_listed_caseless(word, BYSTANDER_WORDS))
        return KIND_BYSTANDER;
    if (span_listed_caseless(letters, LOSS_WORDS))
        return KIND_LOSS;
    if (span_listed_caseless(word, ERROR_WORDS) || span_listed_caseless(letters, ERROR_WORDS))
        return KIND_ERROR;
    bool score = span_listed_caseless(word, SCORE_WORDS) || span_listed_caseless(letters, SCORE_WORDS);
    return score ? KIND_SCORE : KIND_UNKNOWN;
}

/* A word ends at punctuation, and where a capital follows two small letters: valLoss, but not mAP. */
static Span next_word(Span *rest) {
    const char *at = rest->text, *end = at + rest->length;
    while (at < end && !g_ascii_isalnum(*at))
        at++;
    const char *start = at;
    while (at < end && g_ascii_isalnum(*at) &&
           !(at - start > 1 && g_ascii_isupper(*at) && g_ascii_islower(at[-1])))
        at++;
    Span word = {start, (size_t)(at - start)}, whole = word;
    while (whole.text + whole.length < end && g_ascii_isalnum(whole.text[whole.length]))
        whole.length++;
    word = word_kind(whole) == KIND_UNKNOWN ? word : whole; /* MultiClass */
    *rest = (Span){word.text + word.length, (size_t)(end - word.text) - word.length};
    return word;
}

/* Takes the role off the front of words such as valloss, vloss and valid1. */
static Role split_role(Span *word) {
    if (word_kind(*word) != KIND_UNKNOWN)
        return ROLE_NONE;
    for (size_t length = MIN(word->length, strlen("validation")); length > 0; length--) {
        Span front = {word->text, length}, rest = {word->text + length, word->length - length};
        Role role = span_listed_caseless(front, "v") && rest.length > 2 ? ROLE_VALIDATION : word_role(front);
        if (role && (digits_at_end(rest) == rest.length || is_measure(word_kind(rest)))) {
            *word = rest;
            return role;
        }
    }
    return ROLE_NONE;
}

static void add_to_stem(Meaning *meaning, Span word) {
    size_t used = strlen(meaning->stem);
    g_snprintf(meaning->stem + used, sizeof meaning->stem - used, "%s%.*s", used ? " " : "", (int)word.length,
               word.text);
    for (char *letter = meaning->stem + used; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    Kind kind = word_kind(word);
    if (meaning->kind != KIND_BYSTANDER && kind != KIND_UNKNOWN)
        meaning->kind = kind == KIND_BYSTANDER ? kind : MAX(meaning->kind, kind);
}

Meaning name_meaning(Span name) {
    Meaning meaning = {.kind = counter_rank(name) ? KIND_BYSTANDER : KIND_UNKNOWN, .set = -1};
    bool after_role = false;
    for (Span word = next_word(&name); word.length; word = next_word(&name)) {
        Role role = split_role(&word);
        meaning.role = role ? role : meaning.role;
        if ((role || after_role) && word.length == 1 && g_ascii_isdigit(*word.text))
            meaning.set = *word.text - '0';
        else if (span_listed_caseless(word, BATCH_WORDS))
            meaning.per_batch = true;
        else if (word.length && !span_listed_caseless(word, FILLER_WORDS))
            add_to_stem(&meaning, word);
        after_role = role != ROLE_NONE;
    }
    if (strstr(meaning.stem, "learning rate"))
        meaning.kind = KIND_BYSTANDER;
    return meaning;
}

bool word_qualifies(Span word) {
    Meaning meaning = name_meaning(word);
    return !counter_rank(word) &&
           (!*meaning.stem || span_listed_caseless(word, "best|min|max|grad|gradient|learning|cross"));
}
