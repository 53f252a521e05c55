-- A partition of Fugaku, as the logical torus that a job sees on Tofu-D, with one rank a node.
-- The six params below x, y and z were fitted to collectives on 2 x 2 x 2 nodes alone, by bench/fugaku.sh.
network {
    topology = "torus",
    dims = { param("x", 4), param("y", 4), param("z", 4) },
    bandwidth = "6.8 GB/s",
    hop_latency = "100 ns", -- assumed; a whole put takes 0.49 us, and the rest of that is in the overheads
    nic = { count = 6, bandwidth = "6.35 GB/s", overhead = param("overhead", 2e-06) }, -- 38.1 GB/s in all
}
mpi {
    receive_overhead = param("receive_overhead", 9.53e-07),
    rendezvous_overhead = param("rendezvous_overhead", 3.09e-06),
    copy = param("copy", 1.51e+10),
    reduce = param("reduce", 2.55e+10),
    eager_limit = param("eager_limit", 8.19e+03),
    algorithms = { allreduce = "recursive-doubling" },
}
