# Shared by the examples' plots. Each fits only the height and phase of its theory curve, never its rates.
set terminal pngcairo size 800, 450 font "sans,11"
set output "picture.png"
set datafile separator ","
set datafile columnheaders
set fit quiet nolog
set samples 2000
set border 3
set tics nomirror out
set key below
set xlabel "time (1/ω_p)"
set style line 1 linecolor "#1f6fb2" linewidth 3
set style line 2 linecolor "#d1495b" linewidth 1.5 dashtype 2
history = "deck.out/history.csv"
modulus(mode) = sqrt(column(mode . "_re")**2 + column(mode . "_im")**2)
