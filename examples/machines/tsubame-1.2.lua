-- TSUBAME 1.2, as it ran Linpack in 2009 (Endo, Nukada, Matsuoka and Maruyama, IPDPS 2010):
--   martlet predict tsubame-1.2.lua linpack ../linpack/tsubame-1.2.dat --schedule plain
--   martlet predict tsubame-1.2.lua linpack --set opterons_only=true --schedule plain
-- Counts, peaks, memory, links, ranks and the Tesla node's 241 GFLOP/s are published. The processors' dgemm rates are
-- derived: 93% of peak on the Opterons, as published, 90% assumed on the Xeons, and 87% on the accelerators, which gives
-- the published 89% for the whole. The 140 GFLOP/s is derived from the published totals, and the 70.7 from the
-- published 1% by which a whole Opteron node fell short of its cores.
-- Assumed: the Xeons' memory, the latencies, and the switches, as 288 ports with five down to one up. Power is left out.
local opterons = { cores = 16, clock = "2.4 GHz", peak = "76.8 GFLOP/s", dgemm = "71.4 GFLOP/s" }
local clearspeed = {
    name = "clearspeed", memory = "1 GiB", peak = "80.6 GFLOP/s", dgemm = "70.1 GFLOP/s",
    bandwidth = "6.4 GB/s", host_link = "1 GB/s",
}
local teslas = { -- the two share one link of 2 GB/s
    name = "tesla", count = 2, memory = "4 GiB", peak = "86.4 GFLOP/s", dgemm = "75.2 GFLOP/s",
    bandwidth = "102 GB/s", host_link = "1 GB/s",
}
local xeons = { cores = 8, peak = "90.6 GFLOP/s", dgemm = "81.5 GFLOP/s" }

if param("opterons_only", false) then -- that run's ranks are assumed
    node { name = "opteron", count = 648, ranks = 2, memory = "32 GiB", dgemm = "70.7 GFLOP/s", cpu = opterons }
else
    node {
        name = "tesla", count = 312, ranks = 4, memory = "32 GiB", dgemm = "241 GFLOP/s",
        cpu = opterons, accelerators = { clearspeed, teslas },
    }
    node {
        name = "clearspeed", count = 336, ranks = 2, memory = "32 GiB", dgemm = "140 GFLOP/s",
        cpu = opterons, accelerators = { clearspeed },
    }
    node { name = "xeon", count = 80, ranks = 1, memory = "8 GiB", cpu = xeons }
end

network { -- two rails of SDR InfiniBand
    topology = "fat-tree", radix = 288, taper = param("taper", 5),
    bandwidth = "1 GB/s", hop_latency = "500 ns", nic = { count = 2, overhead = "2 us" },
}
mpi { within_node = { latency = "1 us", bandwidth = "1 GB/s" } }
