/* The dialect of physics.h and rules/, in that of the plug-ins. */
#define RULE FUNCTION
#define PHYSICS FUNCTION
#define TEAM_DATA GLOBAL
#define TEAM_WAIT() GROUP_BARRIER()
#define TEAM_ADD(to, value) ATOMIC_ADD_FLOAT(to, value)
#define MEMBER ((int)(ITEM % TEAM_MEMBERS))
#define SLOT (ITEM / TEAM_MEMBERS)

typedef float real;
typedef int truth;
#define real_sqrt sqrt
#define real_abs fabs
#define real_select(condition, yes, no) ((condition) ? (yes) : (no))

/* OpenCL has its own functions of these names. */
#undef dot
#undef rotate
#define dot dot_of_three
#define rotate rotate_momentum

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

/* Returns whether the span has an i-th node. */
FUNCTION int find_node(const int *first, const int *end, int i, int *at)
{
    for (int axis = 0; axis < 3; axis++) {
        int extent = end[axis] - first[axis];
        if (extent <= 0)
            return 0;
        at[axis] = first[axis] + i % extent;
        i /= extent;
    }
    return i == 0;
}

#define FOR_EACH_NODE(span, at) \
    for (int at[3], at##_i = MEMBER; find_node((span).first, (span).end, at##_i, at); at##_i += TEAM_MEMBERS)
