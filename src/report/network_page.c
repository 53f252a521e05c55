#include "report/network_page.h"

#include "base/arith.h"
#include "base/record.h"
#include "report/page_data.h"

#include <math.h>

/* A link's value is one character, from a range that means nothing to HTML. */
enum { FIRST_CHARACTER = '?', LEVELS = 50, MOST_LINK_FRAMES = 4000000 };

extern const char page_markup[], page_script[];

int network_page_frames(const network_map *map)
{
    return 2 * (int)clamp64(MOST_LINK_FRAMES / max64(map->routers * map->degree, 1) / 2, 2, 64);
}

static json_t *lengths_json(const value_film *film)
{
    json_t *lengths = json_array();
    for (int frame = 0; frame < film->frames; frame++)
        json_array_append_new(lengths, record_number(film->seconds[frame]));
    return lengths;
}

static json_t *curve_json(const value_film *film, curve_value value)
{
    json_t *points = json_array();
    for (int frame = 0; frame < film->frames; frame++)
        json_array_append_new(points, record_number(film_frame(film, frame)[value]));
    return points;
}

static json_t *page_json(const network_page *page)
{
    const network_map *map = page->map;
    json_t *places = json_array();
    for (int64_t i = 0; i < map->routers * map->dims; i++)
        json_array_append_new(places, json_integer(map->places[i]));
    json_t *far_ends = json_array();
    for (int64_t i = 0; i < map->routers * map->degree; i++)
        json_array_append_new(far_ends, json_integer(map->far_ends[i]));
    const value_film *curves = page->curves;
    return RECORD_OBJECT({"title", record_text(page->title)}, {"subtitle", record_text(page->subtitle)},
                         {"topology", record_text(map->topology)}, {"routers", json_integer(map->routers)},
                         {"degree", json_integer(map->degree)}, {"dims", json_integer(map->dims)}, {"places", places},
                         {"farEnds", far_ends}, {"linkWatts", record_number(page->link_watts)},
                         {"frames", lengths_json(page->links)}, {"firstCharacter", json_integer(FIRST_CHARACTER)},
                         {"levels", json_integer(LEVELS)}, {"steps", lengths_json(curves)},
                         {"networkWatts", curve_json(curves, CURVE_NETWORK_WATTS)},
                         {"nodeWatts", curve_json(curves, CURVE_NODE_WATTS)}, {"load", curve_json(curves, CURVE_LOAD)},
                         {"idle", curve_json(curves, CURVE_IDLE)});
}

static void write_links(const network_page *page, FILE *out)
{
    const float scales[SHOWN_VALUES] = {LEVELS, LEVELS, page->link_watts > 0 ? (float)(LEVELS / page->link_watts) : 0};
    const value_film *film = page->links;
    for (int64_t i = 0; i < film->frames * film->width; i++)
        putc_unlocked(FIRST_CHARACTER + (int)clamp64(lrintf(film->means[i] * scales[i % SHOWN_VALUES]), 0, LEVELS),
                      out);
}

void network_page_write(const network_page *page, FILE *out)
{
    json_t *data = page_json(page);
    fputs(page_markup, out);
    page_write_data("run", data, out);
    json_decref(data);
    fputs("<script id=\"links\" type=\"text/plain\">", out);
    write_links(page, out);
    fprintf(out, "</script>\n<script>\n%s</script>\n", page_script);
}
