-- Two cold electron beams, each with a Lorentz factor of 2, pass through each other. The wave grows at 0.125.
local k, u = 0.25, math.sqrt(3)

grid { cells = 256, size = 2 * math.pi / k }
time { stop = 110 }
species {
    name = "right", charge = -1, mass = 1, density = 0.5, per_cell = 32, load = "quiet",
    drift = function(x) return u + 1e-4 * math.sin(k * x), 0, 0 end,
}
species { name = "left", charge = -1, mass = 1, density = 0.5, per_cell = 32, load = "quiet", drift = { -u, 0, 0 } }
history { every = 1, modes = { { "ex", 1 } } }
