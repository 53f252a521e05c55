/* The limits that control groups, of version 1 or 2, put on this process. Each is infinite if there is none. */
#ifndef MARTLET_NODE_CGROUP_H
#define MARTLET_NODE_CGROUP_H

/* The bytes that may still be taken. */
double cgroup_memory_room(const char *proc_root, const char *sys_root);

/* The cores' worth of time that may be used. */
double cgroup_core_quota(const char *proc_root, const char *sys_root);

/* MARTLET_SYSFS, or /sys. */
const char *sysfs_root(void);

#endif
