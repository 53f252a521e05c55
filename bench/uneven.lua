-- The warm case of thermal.lua, made awkward. Choose with --set case=NAME.
--   slab:    all 16.8 million particles in a tenth of the box
--   thin:    a tenth of the box keeps its particles, and the rest is empty
--   stream:  everything moves along x at 0.99 c
local case = param("case", "slab")
local cells, u = 64, 0.05
local side = cells * u
local function slab(x) return x < side / 10 and 1 or 0 end
local cases = {
    slab = { density = slab, per_cell = 320, ux = 0 },
    thin = { density = slab, per_cell = 32, ux = 0 },
    stream = { density = 1, per_cell = 32, ux = 0.99 / math.sqrt(1 - 0.99 ^ 2) },
}
local plasma = assert(cases[case], "case must be slab, thin or stream")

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
