-- The deck of width.sh: a short run of a warm plasma on n cells each way, with one feature added.
local n, dims, feature = param("n", 31), param("dims", 3), param("feature", "none")
local u = 0.07
local side = n * u
local cells, size = {}, {}
for axis = 1, dims do cells[axis], size[axis] = n, side end
grid { cells = cells, size = size }
time { steps = 21 }

local electron = { name = "electron", charge = -1, mass = 1, density = 1, per_cell = 13, thermal = u }
local ion = { name = "ion", charge = 1, mass = 64, density = 1, thermal = u / 8, positions = "electron" }
local features = { none = function() end }

-- Ions that start elsewhere leave a field to solve for.
function features.charged()
    electron.per_cell, ion.per_cell, ion.positions = 3, 3, nil
end
function features.slab()
    local function slab(x) return x < side / 10 and 1 or 0 end
    electron.density, ion.density = slab, slab
end
function features.profiles()
    local function ramp(x, y) return 0.1 + math.exp(-(x * x + y * y) / side ^ 2) end
    electron.density, ion.density = ramp, ramp
    electron.drift = function(x) return 0, 0.1 * math.sin(2 * math.pi * x / side), 0 end
    fields { B = function(x) return 0, 0, 0.1 * math.cos(2 * math.pi * x / side) end }
end
function features.juttner()
    electron.thermal, electron.temperature, electron.drift = nil, 0.3, { 0.5, 0, 0 }
end
function features.quadratic() numerics { shape = "quadratic", smoothing = 1 } end
function features.laser()
    boundary { face = "x", fields = "pml", layer = 4, particles = "thermal" }
    laser { a0 = 0.05, frequency = 10 }
end
function features.window()
    local function plateau(x) return math.min(1, x / side) end
    electron.density, ion.density, ion.frozen, ion.thermal = plateau, plateau, true, nil
    boundary { face = "x", fields = "absorbing" }
    window { speed = 1 }
    numerics { clean_every = 7 }
end
function features.species()
    electron.per_cell = 1
    for i = 1, 23 do species { name = "dust" .. i, charge = 0, mass = i, density = 1, per_cell = 1, thermal = u } end
end
function features.collisions()
    units { wavelength = 1e-6 }
    collisions { species = "electron", with = "ion", coulomb_log = 10, every = 5 }
end
function features.history()
    history { every = 1, modes = { { "ex", 1, 0, 0 }, { "bz", 2, 1, 0 } } }
    histogram { name = "phase", species = "electron", every = 7, axes = { { "x", 0, side, 99 }, { "ux", -1, 1, 99 } } }
end
function features.openpmd() openpmd { every = 21, moments = true, particles = { { species = "electron" } } } end
function features.figures() figures { every = 21 } end
function features.checkpoint() checkpoint { every = 11 } end

features[feature]()
species(electron)
species(ion)
