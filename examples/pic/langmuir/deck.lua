-- A Langmuir wave in a warm plasma, with k times the Debye length at 0.2. Kinetic theory gives omega = 1.06102.
local k, thermal = 4, 0.05

grid { cells = 64, size = 2 * math.pi / k }
time { stop = 60 }
species { -- the ions are the neutralising background
    name = "electron", charge = -1, mass = 1, density = 1,
    per_cell = 2048, load = "quiet", thermal = { thermal, 0, 0 },
    drift = function(x) return 0.02 * thermal * math.sin(k * x), 0, 0 end,
}
history { every = 1, modes = { { "ex", 1 } } }
