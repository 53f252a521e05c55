load "../style.gp"
set title "Relativistic two-stream instability"
set ylabel "|Ex|, mode 1"
set logscale y
set format y "10^{%T}"
offset = -10.0
fit [*:*] [log(3e-3):log(3e-2)] offset + 0.125 * x history using "time":(log(modulus("ex_1_0_0"))) via offset
plot [0:110] [1e-6:2] history using "time":(modulus("ex_1_0_0")) with lines linestyle 1 title "Martlet", \
    exp(offset + 0.125 * x) linestyle 2 title "linear theory: γ = 0.125"
