grid { cells = {20, 10}, size = {5, 3}, tile = {8, 5} }
time { courant = 0.9, steps = 4 }
boundary { face = "x", fields = "pml", layer = 4, particles = "thermal" }
boundary { face = "ymin", fields = "conducting" }
boundary { face = "ymax", fields = "absorbing", particles = "absorbing" }
laser { a0 = 0.5, frequency = 4, waist = 2, focus = {2, 1}, ellipticity = 0.5, phase = 1,
        envelope = function(t) return math.exp(-t * t) end }
species { name = "e", charge = -1, mass = 1, per_cell = 2, temperature = 0.1, drift = {0.3, 0, 0},
          density = function(x, y) return 0.5 + 0.1 * math.sin(x + y) end }
numerics { shape = "quadratic", pusher = "higuera-cary", smoothing = 1, clean_every = 1, balance_every = 1 }
external { B = function(x) return 0, 0, x end }
probe { name = "p", at = {2, 1} }
flux { name = "f", axis = "x", at = 2 }
