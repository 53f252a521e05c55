/* The sections that ask for output. */
#include "pic/deck_private.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static martlet_status check_modes(const pic_deck *deck)
{
    const deck_history *history = &deck->history;
    for (const deck_mode *mode = history->modes; mode < history->modes + history->mode_count; mode++)
        for (int axis = 0; axis < 3; axis++)
            if (llabs(mode->waves[axis]) > deck->cells[axis] / 2)
                return REFUSE(*history, "modes",
                              "history: a mode has %" PRId64 " waves along %c, where the grid holds at most %" PRId64,
                              mode->waves[axis], "xyz"[axis], deck -> cells[axis] / 2);
    return MARTLET_OK;
}

static martlet_status check_place(const pic_deck *deck, const char *section, int line, int axis, double at)
{
    if (at >= 0 && at <= deck_length(deck, axis) * (1 + 1e-12))
        return MARTLET_OK;
    return SCRIPT_REFUSE(deck->script, line, "at", "%s: %s = %g is outside the box, which runs from 0 to %g", section,
                         quantity_names[axis], at, deck_length(deck, axis));
}

static martlet_status check_name(const pic_deck *deck, int line, const char *name, int earlier_line,
                                 const char *earlier)
{
    if (strcmp(name, earlier) != 0)
        return MARTLET_OK;
    return SCRIPT_REFUSE(deck->script, line, "name", "the name \"%s\" was already used at line %d", name, earlier_line);
}

static martlet_status check_probe(const pic_deck *deck, const deck_probe *probe)
{
    if (probe->at.count < deck->dims)
        return REFUSE(*probe, "at", "probe: at needs %d numbers", deck->dims);
    for (int axis = 0; axis < deck->dims; axis++)
        MARTLET_TRY(check_place(deck, "probe", probe->line, axis, probe->at.values[axis]));
    for (const deck_probe *earlier = deck->probes; earlier < probe; earlier++)
        MARTLET_TRY(check_name(deck, probe->line, probe->name, earlier->line, earlier->name));
    return MARTLET_OK;
}

static martlet_status check_flux(const pic_deck *deck, const deck_flux *flux)
{
    if (flux->axis >= deck->dims)
        return REFUSE(*flux, "axis", "flux: the grid is %dD, so it has no %s axis", deck->dims,
                      quantity_names[flux->axis]);
    for (const deck_flux *earlier = deck->fluxes; earlier < flux; earlier++)
        MARTLET_TRY(check_name(deck, flux->line, flux->name, earlier->line, earlier->name));
    return check_place(deck, "flux", flux->line, flux->axis, flux->at);
}

/* A fraction is chosen by ID, so that it is the same particles every time. */
static martlet_status complete_selection(pic_deck *deck, const char *section, int line, deck_selection *selection)
{
    MARTLET_TRY(deck_find_species(deck, section, line, "species", &selection->species));
    for (int axis = 0; axis < selection->from.count && axis < selection->to.count; axis++)
        if (selection->from.values[axis] >= selection->to.values[axis])
            return SCRIPT_REFUSE(deck->script, line, "to", "%s: to must lie beyond from along every axis", section);
    selection->fraction = selection->fraction > 0 ? selection->fraction : 1;
    deck->species[selection->species.index].has_ids |= selection->fraction < 1;
    return MARTLET_OK;
}

static martlet_status complete_histogram(pic_deck *deck, deck_histogram *histogram)
{
    if (histogram->axis_count == 0)
        return REFUSE(*histogram, "axes", "histogram: axes needs one or two of {quantity, least, greatest, bins}");
    for (const histogram_axis *axis = histogram->axes; axis < histogram->axes + histogram->axis_count; axis++) {
        if (axis->least >= axis->most)
            return REFUSE(*histogram, "axes", "histogram: an axis must end above where it starts");
        if (axis->quantity >= deck->dims && axis->quantity < QUANTITY_UX)
            return REFUSE(*histogram, "axes", "histogram: the grid is %dD, so particles have no %s", deck->dims,
                          quantity_names[axis->quantity]);
    }
    for (const deck_histogram *earlier = deck->histograms; earlier < histogram; earlier++)
        MARTLET_TRY(check_name(deck, histogram->line, histogram->name, earlier->line, earlier->name));
    return complete_selection(deck, "histogram", histogram->line, &histogram->selection);
}

static martlet_status complete_openpmd(pic_deck *deck)
{
    deck_openpmd *openpmd = &deck->openpmd;
    for (deck_selection *chosen = openpmd->selections; chosen < openpmd->selections + openpmd->selection_count;
         chosen++) {
        MARTLET_TRY(complete_selection(deck, "openpmd", openpmd->line, chosen));
        deck->species[chosen->species.index].has_ids = true;
        for (const deck_selection *earlier = openpmd->selections; earlier < chosen; earlier++)
            if (earlier->species.index == chosen->species.index)
                return REFUSE(*openpmd, "particles", "openpmd: particles lists %s twice", chosen->species.name);
    }
    return MARTLET_OK;
}

martlet_status deck_complete_output(pic_deck *deck)
{
    MARTLET_TRY(check_modes(deck));
    for (int i = 0; i < deck->probe_count; i++)
        MARTLET_TRY(check_probe(deck, &deck->probes[i]));
    for (int i = 0; i < deck->flux_count; i++)
        MARTLET_TRY(check_flux(deck, &deck->fluxes[i]));
    for (int i = 0; i < deck->histogram_count; i++)
        MARTLET_TRY(complete_histogram(deck, &deck->histograms[i]));
    return complete_openpmd(deck);
}
