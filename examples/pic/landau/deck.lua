-- Landau damping, with k times the Debye length at 0.5. Relativistic theory gives omega = 1.41245, gamma = -0.14701.
local k, thermal = 10, 0.05

grid { cells = 64, size = 2 * math.pi / k }
time { stop = 20 }
species { -- the ions are the neutralising background
    name = "electron", charge = -1, mass = 1, density = 1,
    per_cell = 16384, load = "quiet", thermal = { thermal, 0, 0 },
    drift = function(x) return 0.01 * thermal * math.sin(k * x), 0, 0 end,
}
history { every = 1, modes = { { "ex", 1 } } }
