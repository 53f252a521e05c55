node { name = "a", count = 40, memory = "64 GB", ranks = 2, dgemm = 1e12,
       cpu = { cores = 8, clock = "2 GHz", peak = 1e11, power = { w0 = 20, w1 = 1, w2 = 1 },
               linpack = { { nb = 96, update = 1e10, panel = 1e9, solve = 1e9 } },
               plasma = { { dims = 3, cell = "9 ns", particle = "4 ns" } } },
       accelerators = { { name = "g", count = 2, memory = "8 GiB", power = { idle = 30, busy = 250 } } } }
network { topology = "fat-tree", routing = "adaptive", radix = 8, taper = 3, bandwidth = "100 Gbit/s",
          hop_latency = "100 ns", packet = 512, header = 32, buffer = "8 KiB", virtual_channels = 2,
          nic = { count = 2, overhead = "1 us" },
          power = { link_active = 2, link_idle = 0.2, low_power_idle = true, wake = "4 us", slowdown_percent = 1,
                    fast_wake = { link_idle = 1, wake = "300 ns" } } }
mpi { eager_limit = "4 KiB", within_node = { latency = 1e-7 }, algorithms = { alltoall = "bruck" } }
