load "../style.gp"
set title "Landau damping"
set ylabel "|Ex|, mode 1"
set logscale y
set format y "10^{%T}"
height = -5e-4; phase = 0.01
theory(t) = height * exp(-0.14701 * t) * sin(1.41245 * t + phase)
fit [4:20] theory(x) history using "time":"ex_1_0_0_im" via height, phase
plot [0:20] [1e-6:1e-3] history using "time":(modulus("ex_1_0_0")) with lines linestyle 1 title "Martlet", \
    abs(theory(x)) linestyle 2 title "theory: ω = 1.41245, γ = −0.14701"
