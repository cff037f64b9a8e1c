/* Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24, 31 Jan 2024, January 31st, 2024, 2024-01,
 * each with or without a time and a time zone. */
#include <math.h>

#include "table/meaning.h"

enum { SECONDS_A_DAY = 86400, JULIAN_DAY_OF_1970 = 719163 };

/* A day, month or year. A month's name has no digits. */
typedef struct {
    int value, digits;
} Field;

typedef struct {
    Field fields[3];
    int count;
    char mark; /* after the first field */
} Fields;

static Field take_digits(const char **at, int most) {
    Field field = {0};
    for (; field.digits < most && g_ascii_isdigit(**at); field.digits++)
        field.value = 10 * field.value + *(*at)++ - '0';
    return field;
}

static bool take(const char **at, const char *expected) {
    size_t length = strlen(expected);
    bool present = g_ascii_strncasecmp(*at, expected, length) == 0;
    *at += present ? length : 0;
    return present;
}

/* The position, from 1, of the name that three or more letters begin; 0 for none. */
static int take_name(const char **at, const char *const *names, int count) {
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; length >= 3 && i < count; i++)
        if (g_ascii_strncasecmp(*at, names[i], length) == 0) {
            *at += length;
            return i + 1;
        }
    return 0;
}

static bool take_field(const char **at, Field *field) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    if (!g_ascii_isdigit(**at)) {
        *field = (Field){.value = take_name(at, months, G_N_ELEMENTS(months))};
        return field->value > 0;
    }
    *field = take_digits(at, 4);
    if (g_ascii_isalpha(**at))
        (void)(take(at, "st") || take(at, "nd") || take(at, "rd") || take(at, "th"));
    return field->digits != 3 && !g_ascii_isdigit(**at);
}

static bool take_fields(const char **at, Fields *date) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    if (take_name(at, weekdays, G_N_ELEMENTS(weekdays)))
        *at += strspn(*at, "., ");
    bool named = false, marks_alike = true;
    for (; date->count < 3 && **at; date->count++) {
        if (date->count == 1)
            date->mark = **at;
        if (date->count > 0) {
            marks_alike &= **at == date->mark && strchr("-/.", **at) && g_ascii_isdigit((*at)[1]);
            *at += strspn(*at, "-/., ");
        }
        if (!take_field(at, &date->fields[date->count]))
            return false;
        named |= date->fields[date->count].digits == 0;
    }
    return date->count >= 2 && (named || marks_alike);
}

/* Seconds ahead of UTC. */
static int take_zone(const char **at) {
    *at += strspn(*at, " ");
    (void)(take(at, "Z") || take(at, "UTC") || take(at, "GMT"));
    if ((**at != '+' && **at != '-') || !g_ascii_isdigit((*at)[1]))
        return 0;
    int sign = *(*at)++ == '-' ? -1 : 1, hours = take_digits(at, 2).value;
    take(at, ":");
    return sign * 60 * (60 * hours + take_digits(at, 2).value);
}

static double take_seconds(const char **at) {
    double seconds = take(at, ":") ? take_digits(at, 2).value : 0;
    if (take(at, ".") || take(at, ",")) {
        Field fraction = take_digits(at, 9);
        seconds += fraction.value / pow(10, fraction.digits);
    }
    return seconds;
}

/* Seconds since midnight UTC, or NaN unless all of the text is a time. */
static double read_time(const char *at) {
    if (!take(&at, "T"))
        at += strspn(at, ", ");
    Field hour = take_digits(&at, 2);
    if (hour.digits == 0 || !take(&at, ":"))
        return NAN;
    Field minute = take_digits(&at, 2);
    double seconds = take_seconds(&at);
    at += strspn(at, " ");
    bool afternoon = take(&at, "pm");
    if (afternoon || take(&at, "am")) {
        if (hour.value > 12)
            return NAN;
        hour.value = hour.value % 12 + (afternoon ? 12 : 0);
    }
    int zone = take_zone(&at);
    if (*at || hour.value > 24 || minute.digits != 2 || minute.value > 59 || seconds >= 61)
        return NAN;
    return 60 * (60 * hour.value + minute.value) - zone + seconds;
}

static double days_since_1970(Field year, Field month, Field day) {
    enum { PIVOT = 69 }; /* as in POSIX: 69 is 1969 and 68 is 2068 */
    if (year.digits == 2)
        year.value += year.value < PIVOT ? 2000 : 1900;
    if (year.digits < 2 || month.digits > 2 || day.digits == 0 || day.digits > 2 ||
        !g_date_valid_dmy((GDateDay)day.value, (GDateMonth)month.value, (GDateYear)year.value))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day.value, (GDateMonth)month.value, (GDateYear)year.value);
    return (double)g_date_get_julian(&date) - JULIAN_DAY_OF_1970;
}

/* 2024-01 or Jan 2024. With other marks or years it could be a number, a fraction or a code. */
static double month_alone(const Fields *date) {
    Field first = date->fields[0], second = date->fields[1], day = {1, 1};
    if (first.digits == 0 && second.digits == 4)
        return days_since_1970(second, first, day);
    bool recent = first.value >= 1800 && first.value < 2200;
    return recent && date->mark == '-' && second.digits != 1 ? days_since_1970(first, second, day) : NAN;
}

static Meaning read_fields(const Fields *date) {
    Field first = date->fields[0], second = date->fields[1], third = date->fields[2];
    Meaning meaning = {.kind = CELL_DATE, .custom = EITHER_WAY};
    double *readings = meaning.readings;
    if (date->count == 2) {
        readings[DAY_FIRST] = readings[MONTH_FIRST] = month_alone(date);
    } else if (first.digits == 4) {
        readings[DAY_FIRST] = readings[MONTH_FIRST] = days_since_1970(first, second, third);
    } else {
        readings[DAY_FIRST] = days_since_1970(third, second, first);
        readings[MONTH_FIRST] = days_since_1970(third, first, second);
        if (first.digits == 0 || second.digits == 0)
            readings[DAY_FIRST] = readings[MONTH_FIRST] = readings[first.digits ? DAY_FIRST : MONTH_FIRST];
        meaning.proves_nothing = date->mark == '-' && third.digits == 2;
        meaning.custom = date->mark == '.' ? DAY_FIRST : EITHER_WAY;
    }
    return meaning;
}

bool read_date(const char *text, Meaning *meaning) {
    Fields fields = {0};
    if (!take_fields(&text, &fields))
        return false;
    Meaning date = read_fields(&fields);
    double seconds = *text ? read_time(text) : 0;
    for (int way = 0; way < 2; way++)
        date.readings[way] = (date.readings[way] * SECONDS_A_DAY + seconds) / SECONDS_A_DAY;
    if (isnan(date.readings[DAY_FIRST]) && isnan(date.readings[MONTH_FIRST]))
        return false;
    *meaning = date;
    return true;
}
