/* Running other commands as the steps of a survey. Each leaves a record in the survey's folder. */
#ifndef MARTLET_CLI_SURVEY_STEPS_H
#define MARTLET_CLI_SURVEY_STEPS_H

#include "base/output_file.h"
#include "cli/command.h"

#include <sched.h>

enum { SURVEY_MOST_RECORDS = 24 };

/* The steps run within the folder, and what they print goes to its log. Starts as zeros, but for the call. */
typedef struct {
    const invocation *call;
    int earlier_folder; /* a descriptor, plus one */
    cpu_set_t
        cpus[8]; /* that the rank was given. A step pins this thread, and the next must not take that for its share. */
    output_file log;
    int record_count;
    char records[SURVEY_MOST_RECORDS][32];
    json_t *last; /* the latest step's record, on the root alone */
} survey_steps;

/* All but steps_close are collective. */
martlet_status steps_open(survey_steps *steps, const char *folder);
martlet_status steps_close(survey_steps *steps, martlet_status so_far);

/* The arguments are parted by spaces. With a name, the record is kept as NAME.json. */
martlet_status steps_run(survey_steps *steps, const command *which, const char *name, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The latest record's last result; NULL but on the root. */
json_t *steps_result(const survey_steps *steps);

#endif
