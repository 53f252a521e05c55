-- TSUBAME 1.2, as it ran Linpack in 2009 (Endo, Nukada, Matsuoka and Maruyama, IPDPS 2010). Counts, peaks, memory and
-- links are published. The dgemm rates are derived: 93% of peak on the Opterons, as published, 90% assumed on the Xeons,
-- and 87% on the accelerators, which gives the published 89% for the whole.
-- The Xeons' memory is assumed. The network and power are left out.
local opterons = { cores = 16, clock = "2.4 GHz", peak = "76.8 GFLOP/s", dgemm = "71.4 GFLOP/s" }
local clearspeed = {
    name = "clearspeed", memory = "1 GiB", peak = "80.6 GFLOP/s", dgemm = "70.1 GFLOP/s",
    bandwidth = "6.4 GB/s", host_link = "1 GB/s",
}
local teslas = { -- the two share one link of 2 GB/s
    name = "tesla", count = 2, memory = "4 GiB", peak = "86.4 GFLOP/s", dgemm = "75.2 GFLOP/s",
    bandwidth = "102 GB/s", host_link = "1 GB/s",
}

node { name = "tesla", count = 312, memory = "32 GiB", cpu = opterons, accelerators = { clearspeed, teslas } }
node { name = "clearspeed", count = 336, memory = "32 GiB", cpu = opterons, accelerators = { clearspeed } }
node { name = "xeon", count = 80, memory = "8 GiB", cpu = { cores = 8, peak = "90.6 GFLOP/s", dgemm = "81.5 GFLOP/s" } }
