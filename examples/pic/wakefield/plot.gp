load "../study.gp"
set title "The wake: Ex at t = 975"
set xlabel "x from the window's back (c/ω)"; set ylabel "y (c/ω)"; set cbrange [-0.25:0.25]
plot figures . "ex_5000.png.dat" matrix using ($1 * 0.2):($2 * 1.5):3 with image

set title "On the axis, over the cold wave-breaking field"
unset ylabel; set border 3; set yrange [-3:2]; set xzeroaxis
plot figures . "ex_5000.png.dat" matrix every :::80::80 using ($1 * 0.2):($3 / 0.1) with lines linecolor "#1f6fb2" linewidth 3
