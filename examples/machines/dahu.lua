-- Thirty nodes of Grid'5000's Dahu cluster, as Cornebize and Legrand ran HPL on them:
--   martlet predict dahu.lua linpack --n 250000 --nb 128 --grid 30x32,960x1 --schedule plain
-- Published: the nodes, their processors, a rank for each core, and one Omni-Path switch.
-- dgemm is fitted to their runs on the 30x32 grid. The rest is assumed.
node {
    name = "dahu", count = 30, ranks = 32, memory = "192 GiB",
    cpu = { cores = 32, dgemm = param("dgemm", "812 GFLOP/s"), bandwidth = "190 GB/s" }, -- two Xeon Gold 6130
}

network {
    topology = "fat-tree", radix = 48,
    bandwidth = "100 Gbit/s", hop_latency = "150 ns", packet = "8192 B", nic = { overhead = "600 ns" },
}
mpi { within_node = { latency = "400 ns", bandwidth = "5 GB/s" } }
