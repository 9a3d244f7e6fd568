/* Numbers and dates from text, whatever the machine's locale and zone. Everything here is local. */
#pragma once

#include "read/fields.h"

#include <math.h>

enum { CEVO_DAY = 86400 };

typedef enum { CEVO_NO_TIME, CEVO_NUMBER, CEVO_DATE } cevo_time_kind;

/* 01/02/03 and 1,234 mean different things to different writers. */
enum { CEVO_DMY, CEVO_MDY, CEVO_YMD, CEVO_READINGS };
enum { CEVO_DECIMAL_POINT, CEVO_DECIMAL_COMMA };

typedef struct {
    bool disputed;               /* if not, only value[0] is set */
    double value[CEVO_READINGS]; /* by reading; NaN where that reading is impossible */
} cevo_time;

/* A date becomes Unix seconds, and is in UTC unless it names a zone. */
cevo_time_kind cevo_time_parse(cevo_field field, cevo_time *time);

/* Unix seconds at the start of a day, or NaN if there is no such day. */
double cevo_day_start(int year, int month, int day);

/* The Unix seconds that 200605, 20060509 or 20060509041057 spells, or NaN. */
double cevo_compact_date(double number);

/* 1, 1e3, 1e6 or 1e9 if `number` is a Unix time from 1979 to 2106 in such ticks; otherwise 0. */
double cevo_unix_ticks(double number);
