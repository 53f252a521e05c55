#include "report/film.h"

#include "base/memory.h"

#include <stdlib.h>

martlet_status film_open(value_film *film, int64_t width, int most_frames)
{
    *film = (value_film){width, .most_frames = most_frames};
    MARTLET_TRY(MEMORY_NEW(film->seconds, most_frames));
    return MEMORY_NEW(film->means, most_frames * width);
}

void film_close(value_film *film)
{
    free(film->seconds);
    free(film->means);
    *film = (value_film){0};
}

/* Into a frame of no length, it copies. */
static void blend(value_film *film, int frame, double seconds, const float *values)
{
    float *means = film_frame(film, frame);
    film->seconds[frame] += seconds;
    float weight = (float)(seconds / film->seconds[frame]);
    for (int64_t i = 0; i < film->width; i++)
        means[i] = (1 - weight) * means[i] + weight * values[i];
}

static void merge_pairs(value_film *film)
{
    for (int frame = 1; frame < film->frames; frame++) {
        double seconds = film->seconds[frame];
        film->seconds[frame] = 0;
        blend(film, frame / 2, seconds, film_frame(film, frame));
    }
    film->frames /= 2;
    film->frame_seconds *= 2;
}

void film_add(value_film *film, double seconds, const float *values)
{
    film->frame_seconds = film->frames > 0 ? film->frame_seconds : seconds;
    if (film->frames == 0 || film->seconds[film->frames - 1] > film->frame_seconds * (1 - 1e-9)) {
        if (film->frames == film->most_frames)
            merge_pairs(film);
        film->frames++;
    }
    blend(film, film->frames - 1, seconds, values);
}
