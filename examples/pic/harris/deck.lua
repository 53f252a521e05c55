-- Reconnection in a Harris sheet: the GEM challenge. Lengths below are in ion skin depths, and y is across the sheet.
local mass, b0 = 25, 0.5 -- the electrons' plasma frequency is twice their gyrofrequency
local di = math.sqrt(mass)
local length, height, width = 25.6 * di, 12.8 * di, 0.5 * di
local ripple = 0.1 * b0 * di
local kx, ky = 2 * math.pi / length, math.pi / height

grid { cells = { 256, 128 }, size = { length, height } }
time { dt = 1 / 3, steps = 4500 } -- 30 ion gyrotimes
boundary { face = "y", fields = "conducting" }
numerics { shape = "quadratic" }

local function cosh(x) return (math.exp(x) + math.exp(-x)) / 2 end
local function tanh(x) return 1 - 2 / (math.exp(2 * x) + 1) end

fields {
    B = function(x, y)
        x, y = x - length / 2, y - height / 2
        return b0 * tanh(y / width) + ripple * ky * math.cos(kx * x) * math.sin(ky * y),
            -ripple * kx * math.sin(kx * x) * math.cos(ky * y), 0
    end,
}

local function sheet(x, y) return 1 / cosh((y - height / 2) / width) ^ 2 end

for _, kind in ipairs { { "electron", -1, 1, 1 / 6 }, { "ion", 1, mass, 5 / 6 } } do
    local name, charge, m, share = table.unpack(kind)
    local temperature = share * b0 ^ 2 / 2
    local speed = -2 * temperature / (charge * b0 * width)
    species {
        name = "sheet_" .. name, charge = charge, mass = m, temperature = temperature,
        density = sheet, per_cell = param("per_cell", 4), positions = charge > 0 and "sheet_electron" or nil,
        drift = { 0, 0, speed / math.sqrt(1 - speed ^ 2) },
    }
    species {
        name = name, charge = charge, mass = m, temperature = temperature,
        density = 0.2, per_cell = param("per_cell", 4), positions = charge > 0 and "electron" or nil,
    }
end

openpmd { every = 150 }
figures { field = "bz" }
