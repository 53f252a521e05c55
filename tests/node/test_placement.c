#include "node/placement.h"
#include "support/test.h"

/* Two sockets of four cores, each with two hardware threads: processors 0 to 15. */
static hwloc_topology_t topology;

static int load_topology(void **state)
{
    (void)state;
    hwloc_topology_init(&topology);
    hwloc_topology_set_synthetic(topology, "package:2 l2:2(size=2097152) core:2 pu:2");
    return hwloc_topology_load(topology);
}

static int unload_topology(void **state)
{
    (void)state;
    hwloc_topology_destroy(topology);
    return 0;
}

static hwloc_cpuset_t set_of(const char *list)
{
    hwloc_cpuset_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, list);
    return set;
}

static void assert_set(hwloc_const_cpuset_t set, const char *expected)
{
    char list[64];
    hwloc_bitmap_list_snprintf(list, sizeof list, set);
    assert_string_equal(list, expected);
}

enum { MOST_RANKS = 4 };

typedef struct {
    const char *masks[MOST_RANKS + 1];
    const char *allocation;
    const char *shares[MOST_RANKS];
    bool widened;
} launch;

static void assert_shares(launch given)
{
    hwloc_cpuset_t masks[MOST_RANKS];
    hwloc_cpuset_t allocation = given.allocation ? set_of(given.allocation) : NULL;
    hwloc_cpuset_t share = hwloc_bitmap_alloc();
    node_ranks node = {topology, masks, .allocation = allocation};
    for (; given.masks[node.ranks]; node.ranks++)
        masks[node.ranks] = set_of(given.masks[node.ranks]);
    for (; node.rank < node.ranks; node.rank++) {
        assert_int_equal(placement_share(&node, share), given.widened);
        assert_set(share, given.shares[node.rank]);
    }
    for (int rank = 0; rank < node.ranks; rank++)
        hwloc_bitmap_free(masks[rank]);
    hwloc_bitmap_free(allocation);
    hwloc_bitmap_free(share);
}

TEST(unbound_ranks_divide_the_node)
{
    assert_shares((launch){{"0-15"}, NULL, {"0-15"}});
    assert_shares((launch){{"0-15", "0-15"}, NULL, {"0-7", "8-15"}});
    assert_shares((launch){{"0-15", "0-15", "0-15"}, NULL, {"0-3", "4-9", "10-15"}});
}

TEST(ranks_bound_to_a_socket_divide_it)
{
    assert_shares((launch){{"0-7", "8-15", "0-7", "8-15"}, "0-15", {"0-3", "8-11", "4-7", "12-15"}});
}

TEST(a_default_binding_is_widened_within_the_allocation)
{
    assert_shares((launch){{"0-1"}, "0-15", {"0-15"}, .widened = true});
    assert_shares((launch){{"0-1", "2-3"}, "0-15", {"0-7", "8-15"}, .widened = true});
    assert_shares((launch){{"4-5"}, "4-11", {"4-11"}, .widened = true});
}

TEST(a_chosen_binding_is_kept)
{
    assert_shares((launch){{"0-1"}, NULL, {"0-1"}});
    assert_shares((launch){{"6-7"}, "0-15", {"6-7"}}); /* as by mpirun -np 1 taskset */
    assert_shares((launch){{"0-5"}, "0-15", {"0-5"}});
    assert_shares((launch){{"0,2", "4,6"}, NULL, {"0,2", "4,6"}});
}

TEST(more_ranks_than_cores_are_left_free)
{
    assert_shares((launch){{"0-3", "0-3", "0-3"}, NULL, {"0-3", "0-3", "0-3"}});
}

static void assert_thread(const char *share_list, int thread, int threads, const char *expected)
{
    hwloc_cpuset_t share = set_of(share_list);
    hwloc_cpuset_t place = hwloc_bitmap_alloc();
    placement_thread(topology, share, thread, threads, place);
    assert_set(place, expected);
    hwloc_bitmap_free(share);
    hwloc_bitmap_free(place);
}

TEST(threads_are_pinned_only_when_they_fill_the_share)
{
    assert_thread("8-15", 0, 4, "8-9");
    assert_thread("8-15", 3, 4, "14-15");
    assert_thread("8-15", 5, 8, "10-11");
    assert_thread("8-15", 1, 2, "8-15");
    assert_thread("8-15", 1, 9, "8-15");
}

TEST(a_shared_cache_is_divided_among_its_cores)
{
    assert_int_equal(placement_cache_bytes(topology, hwloc_topology_get_topology_cpuset(topology)), 1 << 20);
}

int main(void)
{
    const struct CMUnitTest placement[] = {
        cmocka_unit_test(unbound_ranks_divide_the_node),
        cmocka_unit_test(ranks_bound_to_a_socket_divide_it),
        cmocka_unit_test(a_default_binding_is_widened_within_the_allocation),
        cmocka_unit_test(a_chosen_binding_is_kept),
        cmocka_unit_test(more_ranks_than_cores_are_left_free),
        cmocka_unit_test(threads_are_pinned_only_when_they_fill_the_share),
        cmocka_unit_test(a_shared_cache_is_divided_among_its_cores),
    };
    return cmocka_run_group_tests(placement, load_topology, unload_topology);
}
