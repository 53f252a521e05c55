-- The plasma benchmark of martlet survey: a warm, uniform plasma that grows with the machine.
local particles = param("nodes", 1) * param("cores", 1) * param("per_core", 4e6)
local per_cell, u = 32, 0.05
local side = math.max(1, math.floor((particles / (2 * per_cell)) ^ (1 / 3) / 8 + 0.5)) * 8

grid { cells = { side, side, side }, size = { side * u, side * u, side * u } }
time { courant = 0.95, steps = param("steps", 200) }
species { name = "electron", charge = -1, mass = 1, density = 1, per_cell = per_cell, thermal = u }
species { name = "ion", charge = 1, mass = 100, density = 1, per_cell = per_cell, thermal = u / 10, positions = "electron" }
