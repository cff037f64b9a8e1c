#include <criterion/criterion.h>
#include <math.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/chance.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sha256.h"
#include "base/sort.h"
#include "base/text.h"

Test(arena, refuses_a_size_that_overflows) {
    g_auto(Arena) arena = {0};
    cr_assert_null(ARENA_NEW(&arena, double, SIZE_MAX / 4));
    cr_assert(arena.failed);
}

Test(sha256, matches_the_fips_180_example) {
    Sha256 hash = sha256_of("abc", 3);
    cr_assert_str_eq(hash.hex, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

Test(sort, is_ordered_and_stable_on_ties_and_wide_ranges) {
    enum { COUNT = 20000 };
    static double values[COUNT];
    static uint64_t keys[COUNT];
    static uint32_t items[COUNT];
    Random random = random_stream(1, 2);
    for (uint32_t i = 0; i < COUNT; i++) {
        double draw = random_normal(&random);
        values[i] = i % 2 ? round(3 * draw) : draw * exp(40 * random_normal(&random));
        keys[i] = sort_key(values[i]);
        items[i] = i;
    }
    fl_error error;
    cr_assert(sort_by_key(keys, items, COUNT, &error));
    size_t disorders = 0;
    for (size_t i = 1; i < COUNT; i++) {
        double before = values[items[i - 1]], after = values[items[i]];
        disorders += !(before < after || (before == after && items[i - 1] < items[i]));
    }
    cr_assert_eq(disorders, 0);
}

Test(text, numbers_read_as_people_write_them) {
    NumberText texts[] = {exact_text(0.1), rounded_text(-24123, 3), rounded_text(0.99996, 4),
                          count_text(1234567)};
    const char *expected[] = {"0.1", "-24,100", "1.000", "1,234,567"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        cr_assert_str_eq(texts[i].text, expected[i]);
}

Test(text, exact_numbers_read_back_and_match_printf_where_that_is_short) {
    Random random = random_stream(3, 0);
    size_t wrong = 0;
    for (int i = 0; i < 20000; i++) {
        double value = random_normal(&random) * pow(10, (i % 2 ? 60 : 6) * random_normal(&random));
        char expected[40];
        g_ascii_formatd(expected, sizeof expected, "%.15g", round_to_digits(value, 1 + i % 9));
        wrong += g_ascii_strtod(exact_text(value).text, NULL) != value;
        wrong += strcmp(exact_text(round_to_digits(value, 1 + i % 9)).text, expected) != 0;
    }
    cr_assert_eq(wrong, 0);
}

Test(chance, student_quantiles_match_the_tables) {
    static const double table[][3] = {
        {0.05, 4, 2.132}, {0.025, 10, 2.228}, {0.005, 30, 2.750}, {0.05, 1e6, 1.645}};
    for (size_t at = 0; at < G_N_ELEMENTS(table); at++)
        cr_assert_float_eq(student_quantile(table[at][0], table[at][1]), table[at][2], 0.01 * table[at][2]);
}

Test(text, finds_the_name_that_was_meant) {
    const char *names[] = {"rice", "Price", "fixed acidity", NULL};
    cr_assert_str_eq(text_nearest("prcie", names), "Price");
    cr_assert_str_eq(text_nearest("acidity", names), "fixed acidity");
}

Test(text, spells_out_control_characters) {
    g_autofree char *printable = text_printable("a\x1b[2J\n");
    cr_assert_str_eq(printable, "a\\x1b[2J\\x0a");
}

static bool count_visit(void *visits, size_t index, Worker *worker, fl_error *error) {
    ((atomic_int *)visits)[index]++;
    return worker_continue(worker, error) && (index < 20 || fail(error, "job %zu", index));
}

Test(parallel, runs_each_job_once_and_reports_the_first_failure) {
    for (size_t threads = 1; threads <= 7; threads++) {
        atomic_int visits[30] = {0};
        fl_error error;
        cr_assert(parallel_for(&(Crew){.threads = threads}, 19, count_visit, visits, &error));
        for (size_t i = 0; i < 30; i++)
            cr_assert_eq(visits[i], i < 19);
        cr_assert_not(parallel_for(&(Crew){.threads = threads}, 30, count_visit, visits, &error));
        cr_assert_str_eq(error.message, "job 20");
    }
}

static bool run_until_cancelled(void *context G_GNUC_UNUSED, size_t index G_GNUC_UNUSED, Worker *worker,
                                fl_error *error) {
    while (worker_continue(worker, error))
        g_usleep(1000);
    return false;
}

static bool cancel_on_second_call(void *calls, const char *stage G_GNUC_UNUSED, double done G_GNUC_UNUSED) {
    return ++*(int *)calls < 2;
}

Test(parallel, cancels_running_jobs) {
    int calls = 0;
    fl_error error;
    Crew crew = {.threads = 2, .watch = cancel_on_second_call, .watcher = &calls};
    cr_assert_not(parallel_for(&crew, 5, run_until_cancelled, NULL, &error));
    cr_assert_eq(error.status, FL_CANCELLED);
}
