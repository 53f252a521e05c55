grid { cells = {6, 4, 3}, size = {1.5, 1, 1} }
time { dt = 0.1, stop = 0.4 }
units { density = 1e28 }
for name, mass in pairs { e = 1, i = 100 } do
  species { name = name, charge = mass > 1 and 1 or -1, mass = mass, density = 1, per_cell = 4,
            thermal = {0.1, 0.2, 0.1}, load = "quiet", seed = 3 }
end
collisions { species = "e", with = "i", coulomb_log = 10, every = 1 }
fields { E = {0.1, 0, 0}, B = function(x, y, z) return {0, z, 1} end }
history { every = 1, modes = { {"ex", 1, 0, 0} } }
histogram { name = "h", species = "e", every = 2, axes = { {"x", 0, 1.5, 8}, {"energy", 0, 1, 8} } }
openpmd { every = 2, moments = true, particles = { { species = "e", fraction = 0.5, min_energy = 0.01 } } }
checkpoint { every = 2, interval = "60 s", keep = 2 }
figures { every = 2 }
