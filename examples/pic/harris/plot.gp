load "../study.gp"
set title "The Hall field: Bz at 30 ion gyrotimes"
set xlabel "x (d_i)"; set ylabel "y (d_i)"; set cbrange [-0.15:0.15]
plot figures . "bz_4500.png.dat" matrix using ($1 * 0.1):($2 * 0.1):3 with image

set datafile separator ","; set datafile columnheaders
set title "Magnetic energy goes to the particles"
set xlabel "time (1/Ω_{ci})"; set ylabel "energy"; set border 3; set yrange [0:1200]; set key top right horizontal
set style data lines
both(kind) = column("kinetic_" . kind) + column("kinetic_sheet_" . kind)
plot "deck.out/history.csv" using ($2 / 50):(column("energy_bx") + column("energy_by") + column("energy_bz")) linewidth 3 title "B", \
    "" using ($2 / 50):(both("ion")) linewidth 3 title "ions", "" using ($2 / 50):(both("electron")) linewidth 3 title "electrons"
