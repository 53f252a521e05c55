-- Stampede at TACC, as it ran Linpack in 2013:
--   martlet predict stampede.lua linpack --n 3875000 --nb 1024 --grid 77x78
-- Published: the count of nodes, their processors and memory, the peak of 8520 TFLOP/s, and an FDR fat tree.
-- Every other figure is assumed, on the grounds beside it.
node {
    name = "compute", count = param("nodes", 6006), memory = "32 GiB",
    cpu = { -- two Xeon E5-2680
        cores = 16, reference_clock = "2.7 GHz", clock = param("clock", "2.7 GHz"),
        peak = "345.6 GFLOP/s", dgemm = "311 GFLOP/s", -- 90% of peak
        bandwidth = "77 GB/s",                         -- three quarters of eight DDR3-1600 channels
        power = { w0 = "120 W", w1 = 1.2, w2 = 1.3 },  -- 325 W when busy: two chips at their rating, and the board
    },
    accelerators = {
        {
            name = "Xeon Phi SE10P", memory = "8 GiB",
            peak = "1073 GFLOP/s", dgemm = "858 GFLOP/s", -- the rest of the machine's peak, and 80% of that
            bandwidth = "160 GB/s", host_link = "6 GB/s", -- three quarters of PCIe 2 x16
            power = { idle = "100 W", busy = "300 W" },   -- its rating when busy
        },
    },
}

network { -- switch chips of 36 ports, with 20 down to 16 up
    topology = "fat-tree", radix = 36, taper = 1.25,
    bandwidth = "54.5 Gbit/s", hop_latency = "200 ns", packet = "4096 B", nic = { overhead = "500 ns" },
    power = { router = "100 W", link_active = "1 W" },
}
