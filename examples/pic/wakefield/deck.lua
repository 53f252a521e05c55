-- A laser wakefield, followed by a moving window: a0 = 3.5, in plasma at 0.01 of critical density.
local length, height = 176, 240

units { wavelength = 0.8e-6 }
grid { cells = { 880, 160 }, size = { length, height } }
time { dt = 0.195, steps = 5000 }
boundary { face = "x", fields = "absorbing" }
boundary { face = "y", fields = "pml" }
window { start = length }
numerics { shape = "quadratic" }

laser {
    a0 = 3.5, waist = 36, focus = { 200, height / 2 }, polarisation = { 0, 0, 1 },
    envelope = function(t) return math.exp(-((t - 40) / 14) ^ 2) end,
}

local function gas(x) return 0.01 * math.max(0, math.min(1, (x - 100) / 100)) end
species { name = "electron", charge = -1, mass = 1, density = gas, per_cell = 4, load = "quiet" }
species { name = "ion", charge = 1, mass = 1836, density = gas, positions = "electron", frozen = true }

openpmd { every = 1000, particles = { { species = "electron", min_energy = 10 } } }
figures { field = "ex" }
