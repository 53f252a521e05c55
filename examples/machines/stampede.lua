-- Stampede at TACC, as it ran Linpack in 2013:
--   martlet predict stampede.lua linpack --n 3875000 --nb 1024 --grid 77x78 --schedule plain
-- [1] Cornebize, Heinrich, Legrand and Vienne, "Emulating High Performance Linpack on a Commodity Server at the Scale
-- of a Supercomputer". They describe the machine, and timed its BLAS in 2017.
node {
    name = "compute", count = param("nodes", 6006), memory = "32 GiB", -- [1]
    dgemm = "1009 GFLOP/s", -- [1]: MKL's rate on a large matrix that it offloads from the host
    cpu = {
        cores = 16, reference_clock = "2.7 GHz", peak = "345.6 GFLOP/s", -- [1]: two Xeon E5-2680
        clock = param("clock", "2.7 GHz"),
        dgemm = "311 GFLOP/s",                        -- assumed: 90% of peak
        bandwidth = "77 GB/s",                        -- assumed: three quarters of eight DDR3-1600 channels
        power = { w0 = "120 W", w1 = 1.2, w2 = 1.3 }, -- assumed: 325 W when busy, for two chips and the board
    },
    accelerators = {
        {
            name = "Xeon Phi SE10P", memory = "8 GiB",  -- [1]
            peak = "1073 GFLOP/s",                      -- derived: the rest of the 8520 TFLOP/s in [1]
            dgemm = "858 GFLOP/s",                      -- assumed: 80% of peak
            bandwidth = "160 GB/s",                     -- assumed
            host_link = "6 GB/s",                       -- assumed: three quarters of PCIe 2 x16
            power = { idle = "100 W", busy = "300 W" }, -- assumed
        },
    },
}

network {
    topology = "fat-tree", radix = 36, taper = 1.25, -- TACC's user guide: leaves with 20 ports down and 16 up
    bandwidth = "54.3 Gbit/s",                       -- [1]: FDR at 56 Gbit/s, less its 64b/66b coding
    hop_latency = "200 ns", packet = "4096 B", nic = { overhead = "500 ns" }, -- assumed
    power = { router = "100 W", link_active = "1 W" },                        -- assumed
}
