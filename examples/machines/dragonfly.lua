-- A made-up dragonfly of 1056 nodes, balanced as Kim, Dally, Scott and Abts advise: a = 2p = 2h.
local h = param("h", 4)

network {
    topology = "dragonfly", routers_per_group = 2 * h, nodes_per_router = h, global_links = h,
    routing = param("routing", "ugal"), -- or "minimal", or "valiant"
    bandwidth = "200 Gbit/s", hop_latency = "200 ns", packet = "2048 B", header = "64 B", buffer = "32 KiB",
    nic = { overhead = "300 ns" },
    power = {
        router = "150 W", link_active = "5 W",
        low_power_idle = param("low_power_idle", false),
        -- As in energy-efficient Ethernet: deep sleep at 10% of the power, and fast wake at 70%.
        link_idle = "0.5 W", idle_after = param("idle_after", "10 us"), sleep = "1 us", wake = param("wake", "5.5 us"),
        fast_wake = { link_idle = "3.5 W", sleep = "0.18 us", wake = "0.34 us" },
        slowdown_percent = param("slowdown_percent", 0),
    },
}
