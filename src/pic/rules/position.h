#ifndef MARTLET_PIC_RULES_POSITION_H
#define MARTLET_PIC_RULES_POSITION_H

/*
 * A position is fixed point within the tile's box: the cell above these bits, and the place in it below. Every move is
 * a whole number of these units, so the current that is deposited matches the charge that moved.
 */
enum { POSITION_BITS = 24, POSITION_ONE = 1 << POSITION_BITS };

#endif
