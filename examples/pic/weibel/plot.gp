load "../style.gp"
set title "Weibel instability"
set ylabel "|Bz|, mode 1"
set logscale y
set format y "10^{%T}"
offset = -10.0
fit [*:*] [log(1e-3):log(1e-2)] offset + 0.57985 * x history using "time":(log(modulus("bz_1_0_0"))) via offset
plot [0:26] [1e-6:2] history using "time":(modulus("bz_1_0_0")) with lines linestyle 1 title "Martlet", \
    exp(offset + 0.57985 * x) linestyle 2 title "linear theory: γ = 0.57985"
