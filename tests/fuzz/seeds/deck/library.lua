local sizes = {}
for word in ("24x 6"):gmatch("%s*([%d.]+)x?") do table.insert(sizes, 1, tonumber(word)) end
table.sort(sizes)
table.move(sizes, 1, 2, 2)
table.remove(sizes, 1)
local si = units { wavelength = "800 nm" }
grid { cells = sizes[2], size = sizes[1], tile = 4 }
time { steps = ("a(2)"):match("%b()"):find("%d") }
species { name = "e", charge = -1, mass = 1, per_cell = 2, density = function(x)
  if -x > -1 or math.abs(x - 3) <= 0.5 then return 0 end
  return math.sqrt(x * x + 1) / 9 < 0.5 and 1 or 0.5
end }
