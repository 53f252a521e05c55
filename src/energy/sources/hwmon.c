/* The kernel's hardware monitors. Only sensors whose reach is known go into the total. */
#include "energy/sources/source.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SENSORS = 1024 }; /* amd_energy has one for each core, and then the sockets */

typedef struct {
    const char *folder;
    sysfs_word driver;
} hwmon_chip;

static bool is_driver(const hwmon_chip *chip, const char *name)
{
    return strcmp(chip->driver.text, name) == 0;
}

static sysfs_word read_attribute(const hwmon_chip *chip, const char *kind, int sensor, const char *attribute)
{
    char file[64];
    snprintf(file, sizeof file, "%s%d_%s", kind, sensor, attribute);
    return sysfs_read_word(chip->folder, file);
}

static bool has_sensor(const domain_list *list, const hwmon_chip *chip)
{
    size_t length = strlen(chip->folder);
    const char *last = list->count > 0 ? list->domains[list->count - 1].path : "";
    return strncmp(last, chip->folder, length) == 0 && last[length] == '/';
}

/* A GPU's first sensor is the whole card's. Only an APU, whose power includes the CPU's, has a northbridge voltage. */
static void classify(const domain_list *list, const hwmon_chip *chip, const char *label, energy_domain *sensor)
{
    bool is_amd_gpu = is_driver(chip, "amdgpu");
    if (strncmp(label, "Esocket", strlen("Esocket")) == 0) {
        sensor->part = PART_PACKAGE;
    } else if (is_amd_gpu && strcmp(read_attribute(chip, "in", 1, "label").text, "vddnb") == 0) {
        sensor->left_out = "an APU's, which includes the CPU";
    } else if ((is_amd_gpu || is_driver(chip, "i915") || is_driver(chip, "xe")) && !has_sensor(list, chip)) {
        sensor->part = PART_GPU;
        sensor->vendor = is_amd_gpu ? "amd" : "intel";
    } else {
        sensor->left_out = "what it covers is not known";
    }
}

/* Whether there was such a file. */
static bool add_sensor(domain_list *list, const hwmon_chip *chip, const char *kind, int number, const char *attribute)
{
    sysfs_word label = read_attribute(chip, kind, number, "label");
    if (strncmp(label.text, "Ecore", strlen("Ecore")) == 0)
        return true;
    energy_domain sensor = {
        .source = "hwmon",
        .part = PART_OTHER,
        .remedy = "as root, chmod a+r /sys/class/hwmon/*/energy*_input",
        .scale = 1e-6,
        .is_power = *kind == 'p',
        .period = *attribute == 'a' ? 1 : 1e-3,
    };
    classify(list, chip, label.text, &sensor);
    char file[64];
    char name[3 * DOMAIN_NAME_BYTES];
    snprintf(file, sizeof file, "%s%d_%s", kind, number, attribute);
    snprintf(name, sizeof name, "%s/%.*s", chip->driver.text, (int)strcspn(*label.text ? label.text : file, "_"),
             *label.text ? label.text : file);
    int before = list->count;
    domains_add_file(list, sensor, chip->folder, file, name);
    return list->count > before;
}

static void add_chip(domain_list *list, const char *folder)
{
    hwmon_chip chip = {folder, sysfs_read_word(folder, "name")};
    enum { LONGEST_GAP = 2 };
    for (int number = 1, last = 0; number <= MOST_SENSORS && number - last <= LONGEST_GAP; number++)
        if (add_sensor(list, &chip, "energy", number, "input") || add_sensor(list, &chip, "power", number, "input") ||
            add_sensor(list, &chip, "power", number, "average"))
            last = number;
}

void hwmon_find(domain_list *list)
{
    domains_visit(list, "class/hwmon/hwmon*", add_chip);
}
