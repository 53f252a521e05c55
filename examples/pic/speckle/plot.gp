load "../study.gp"
set title "The plasma wave of Raman backscatter: Ex at t = 840"
set xlabel "x (c/ω)"; set ylabel "y (c/ω)"; set cbrange [-0.03:0.03]
plot figures . "ex_3500.png.dat" matrix using ($1 * 0.3):($2 * 0.5):3 with image

set datafile separator ","; set datafile columnheaders
set title "The share of the light that has come back"
set xlabel "time (1/ω)"; unset ylabel; set border 3; set yrange [0:*]
plot "deck.out/history.csv" using "time":(column("flux_entrance_backward") / (column("flux_entrance_forward") + 1)) \
    with lines linecolor "#1f6fb2" linewidth 3
