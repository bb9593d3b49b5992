# Draws ladder.svg from the table in performance.md:  cd docs && gnuplot ladder.gp
rows = "< sed -n '/ladder.gp plots/,/^$/p' performance.md | tail -n +4"
set datafile separator "|"
set terminal svg size 720,310 font "sans-serif,13" background "white"
set output "ladder.svg"
set logscale x
set xrange [0.1:20000]
set yrange [6.6:-0.6]
set xlabel "ms a step: dam-break-3d, 888,487 particles, H100"
set border 3
set tics nomirror
set ytics scale 0
set grid xtics linecolor "#cccccc"
unset key
plot rows using 3:0:ytic(2) with points pointtype 7 pointsize 1.1 linecolor "#1f6fb5", \
     rows using 3:0:3 with labels left offset 1.2,0
