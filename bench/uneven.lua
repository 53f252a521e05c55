-- The warm case of thermal.lua, made awkward. Choose with --set case=NAME.
--   slab:    all 16.8 million particles in a tenth of the box
--   thin:    a tenth of the box keeps its particles, and the rest is empty
--   stream:  everything moves along x at 0.99 c
--   quarter: all of them in a quarter of the box
--   laser:   a beam crosses it, between PMLs and thermal walls on every face
local case = param("case", "slab")
local cells, u = 64, 0.05
local side = cells * u
local function slab(x) return x < side / 10 and 1 or 0 end
local cases = {
    slab = { density = slab, per_cell = 320, ux = 0 },
    thin = { density = slab, per_cell = 32, ux = 0 },
    quarter = { density = function(x) return x < side / 4 and 1 or 0 end, per_cell = 128, ux = 0 },
    laser = { density = 1, per_cell = 32, ux = 0 },
    stream = { density = 1, per_cell = 32, ux = 0.99 / math.sqrt(1 - 0.99 ^ 2) },
}
local plasma = assert(cases[case], "case must be slab, thin, stream, quarter or laser")

grid { cells = { cells, cells, cells }, size = { side, side, side } }
time { courant = 0.95, steps = param("steps", 96) }
species {
    name = "electron", charge = -1, mass = 1, density = plasma.density, per_cell = plasma.per_cell,
    thermal = u, drift = { plasma.ux, 0, 0 },
}
species {
    name = "ion", charge = 1, mass = 100, density = plasma.density, positions = "electron",
    thermal = u / 10, drift = { plasma.ux, 0, 0 },
}
if case == "laser" then
    for _, face in ipairs { "x", "y", "z" } do boundary { face = face, fields = "pml", particles = "thermal" } end
    laser { a0 = 0.05, frequency = 10, waist = side / 4, focus = { side / 2, side / 2, side / 2 } }
end
