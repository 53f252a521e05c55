/* Labels never collide. */
#include "report/layout.h"
#include "support/test.h"

#include <stdlib.h>

static bool overlap(const label_box *a, const label_box *b)
{
    return fabs(a->centre.x - b->centre.x) < a->half_size.x + b->half_size.x - LAYOUT_CELL &&
           fabs(a->centre.y - b->centre.y) < a->half_size.y + b->half_size.y - LAYOUT_CELL;
}

TEST(labels_in_a_crowd_cover_no_marker_or_label_and_stay_in_the_plot)
{
    enum { POINTS = 40 };
    static const char *const texts[] = {"7", "120 W", "least energy: 18 cores at 1.6 GHz"};
    test_random random = {4};
    for (int trial = 0; trial < 10; trial++) {
        label_layout *layout = calloc(1, sizeof *layout);
        layout->size = (pixel){PLOT_WIDTH, PLOT_HEIGHT};
        label_box boxes[2 * POINTS];
        int count = 0;
        for (; count < POINTS; count++) {
            boxes[count] = (label_box){{300 * random_unit(&random), 200 * random_unit(&random)}, {4, 4}};
            layout_add_marker(layout, boxes[count].centre, 4);
        }
        for (int i = 0; i < POINTS; i++) {
            label_box *box = &boxes[count];
            if (isinf(layout_place_near(layout, RANDOM_CHOICE(&random, texts), boxes[i].centre, (label_reach){7, 60},
                                        box)))
                continue;
            assert_true(box->centre.x >= box->half_size.x && box->centre.y >= box->half_size.y);
            for (int other = 0; other < count; other++)
                assert_false(overlap(box, &boxes[other]));
            pixel edge = label_box_nearest(box, boxes[i].centre);
            pixel midway = {(edge.x + boxes[i].centre.x) / 2, (edge.y + boxes[i].centre.y) / 2};
            assert_false(layout_has_text_at(layout, midway));
            count++;
        }
        assert_true(count > POINTS + POINTS / 2);
        free(layout);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_in_a_crowd_cover_no_marker_or_label_and_stay_in_the_plot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
