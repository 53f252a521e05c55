/* What particles read from a cell and add to it: two cache lines of floats. */
#ifndef MARTLET_PIC_CELL_H
#define MARTLET_PIC_CELL_H

/*
 * The first line holds interpolators, in the order that 1D, 2D and 3D come to need them. EX_Y is the change of Ex
 * across the cell in y. E is constant along its own axis and B across it, which is the choice that conserves energy.
 * The second line holds the currents, and then the last two interpolators.
 */
enum {
    EX,
    EY,
    EY_X,
    EZ,
    EZ_X,
    BX,
    BY,
    BZ,
    EX_Y,
    EZ_Y,
    EZ_XY,
    BX_X,
    BY_Y,
    EX_Z,
    EY_Z,
    EX_YZ,
    CELL_CURRENTS,
    CELL_LAST_QUAD = CELL_CURRENTS + 12,
    EY_ZX = CELL_LAST_QUAD,
    BZ_Z,
    CELL_FLOATS = 32,
};

/* For quadratic shapes, the first line holds the cell's row of fields along x, and the currents follow its E. */
enum { ROW_EX = 0, ROW_EY = 2, ROW_EZ = 5, ROW_BX = 8, ROW_BY = 11, ROW_BZ = 13, ROW_END = 15 };

/* Jx, Jy and Jz have four edges each. Without a z axis, Jx and Jy have two. */
#define cell_currents(dims) ((dims) == 3 ? 12 : 8)

#endif
