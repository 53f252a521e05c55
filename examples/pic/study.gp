# Shared by the studies' plots: a field from the quick look on the left, and one more panel on the right.
set terminal pngcairo size 1100, 380 font "sans,11"
set output "picture.png"
set tics nomirror out
set palette defined (0 "#1f4f92", 1 "white", 2 "#b1293b") maxcolors 31
set autoscale fix
unset key
figures = "deck.out/figures/"
set multiplot layout 1, 2
