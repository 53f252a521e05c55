network { topology = "mesh", dims = {4, 3, 2, 1}, bandwidth = 1e9, hop_latency = 1e-7 }
