load "../style.gp"
set title "Langmuir wave"
set ylabel "Ex, mode 1"
height = -1e-3; phase = 0.01
theory(t) = height * sin(1.06102 * t + phase)
fit [4:60] theory(x) history using "time":"ex_1_0_0_im" via height, phase
plot [0:60] history using "time":"ex_1_0_0_im" with lines linestyle 1 title "Martlet", \
    theory(x) linestyle 2 title "theory: ω = 1.06102"
