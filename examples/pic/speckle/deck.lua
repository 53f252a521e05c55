-- Raman backscatter in one laser speckle: 351 nm light at 1.6e17 W/cm^2, in 2 keV plasma at 0.12 of critical density.
local wavelength = 2 * math.pi
local length, height = 240, 72

units { wavelength = 351e-9 }
grid { cells = { 800, 144 }, size = { length, height } }
time { dt = 0.24, steps = 3500 }
boundary { face = "x", fields = "absorbing", particles = "thermal" }
boundary { face = "y", fields = "absorbing", particles = "thermal" }

laser { a0 = 0.12, waist = 2 * wavelength, focus = { length / 2, height / 2 }, polarisation = { 0, 0, 1 } }

local function slab(x) return 0.12 * math.max(0, math.min(1, (x - 10) / 20, (length - 10 - x) / 20)) end
species { name = "electron", charge = -1, mass = 1, density = slab, per_cell = 24, temperature = 2 / 511 }
species { name = "ion", charge = 1, mass = 1836, density = slab, positions = "electron", frozen = true }

flux { name = "entrance", at = 3 }
histogram { name = "spectrum", species = "electron", every = 500, axes = { { "energy", 0, 0.4, 100 } } }
figures { field = "ex" }
