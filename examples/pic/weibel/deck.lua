-- Two cold electron beams along y, each with a Lorentz factor of 2, break into filaments. Bz grows at 0.57985.
local k, u = 2, math.sqrt(3)

grid { cells = 64, size = 2 * math.pi / k }
time { stop = 26 }
for _, beam in ipairs { { "up", 1 }, { "down", -1 } } do
    local name, sign = table.unpack(beam)
    species {
        name = name, charge = -1, mass = 1, density = 0.5, per_cell = 64, load = "quiet",
        drift = function(x) return sign * 1e-5 * math.sin(k * x), sign * u, 0 end,
    }
end
history { every = 1, modes = { { "bz", 1 } } }
