/* Values over time, in a bounded number of frames: when they run out, neighbours are merged. */
#ifndef MARTLET_REPORT_FILM_H
#define MARTLET_REPORT_FILM_H

#include "base/status.h"

#include <stdint.h>

typedef struct {
    int64_t width; /* values in a frame */
    int frames, most_frames;
    double frame_seconds; /* a frame is full when it is this long */
    double *seconds;      /* of each frame */
    float *means;
} value_film;

/* `most_frames` must be even. Close it afterwards, even on failure. */
martlet_status film_open(value_film *film, int64_t width, int most_frames);
void film_close(value_film *film);

/* Values that held for so long. */
void film_add(value_film *film, double seconds, const float *values);

static inline float *film_frame(const value_film *film, int frame)
{
    return film->means + frame * film->width;
}

#endif
