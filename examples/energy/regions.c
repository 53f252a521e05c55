/* Named regions. Run it by itself, or as `martlet energy -- regions_example` to see them all in a table. */
#include <martlet/energy.h>

#include <stdio.h>

enum { COUNT = 1 << 22 };

static double values[COUNT];

static martlet_status work(martlet_meter *meter)
{
    martlet_meter_begin(meter, "fill");
    for (int i = 0; i < COUNT; i++)
        values[i] = 1.0 / (i + 1);
    martlet_meter_end(meter, "fill");

    double sum = 0;
    for (int pass = 0; pass < 5; pass++) {
        martlet_meter_begin(meter, "sum");
        for (int i = 0; i < COUNT; i++)
            sum += values[i];
        martlet_meter_end(meter, "sum");
    }

    martlet_region region;
    martlet_status status = martlet_meter_region(meter, "sum", &region);
    if (status == MARTLET_OK)
        printf("The sum of %g took %g s and %g J.\n", sum, region.seconds, region.joules);
    return status;
}

int main(void)
{
    martlet_meter *meter = NULL;
    martlet_status status = martlet_meter_create(&meter);
    if (status == MARTLET_OK)
        status = work(meter);
    if (status != MARTLET_OK)
        fprintf(stderr, "%s\n", martlet_message());
    martlet_meter_destroy(meter);
    return (int)status;
}
