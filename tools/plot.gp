# Plots what `carom run` writes to a pipe, as CSV: paths from a trajectory, or energy from totals.
#
#   carom run SCENARIO --frames-at-collisions | gnuplot -c plot.gp paths.svg
#   carom run SCENARIO --totals -             | gnuplot -c plot.gp energy.png
#
# The picture is an .svg, .png or .pdf. Without one, the plot is printed as text.

if (ARGC == 0) {
    set terminal dumb size 100, 32 noenhanced
} else {
    extension = ARG1[strlen(ARG1) - 3:]
    if (extension eq ".svg") { set terminal svg size 800, 560 background "white" noenhanced }
    if (extension eq ".png") { set terminal pngcairo size 1200, 840 noenhanced fontscale 1.3 }
    if (extension eq ".pdf") { set terminal pdfcairo size 6, 4.2 noenhanced }
    if (strlen(extension) < 4 || strstrt(".svg .png .pdf", extension) == 0) {
        print "plot.gp: the picture must be an .svg, .png or .pdf"
        exit status 2
    }
}

# A pipe can be read only once, so it is copied to a file.
rows = system("mktemp")
system "cat > '" . rows . "'"
remove_rows = "rm '" . rows . "'"
set datafile separator comma
set datafile columnheaders
set datafile missing NaN  # joins the points of one body across the rows of the others

header = "," . system("head -n 1 '" . rows . "'") . ","
has(name) = strstrt(header, "," . name . ",") > 0
if (!has("energy") && !(has("id") && has("x"))) {
    print "plot.gp: standard input holds neither a trajectory nor totals, as CSV"
    system remove_rows
    exit status 2
}

if (ARGC > 0) { set output ARG1 }
set key outside right top
set grid linecolor "#d0d5dd"

if (has("energy")) {
    set xlabel "t"
    set ylabel "energy"
    set offsets 0, 0, graph 0.05, 0
    set yrange [*<0:]
    plot for [name in "kinetic potential energy"] \
        rows using "t":(column(name)) with lines linewidth 2 title name
    system remove_rows
    exit
}

# The bodies are those of the first instant.
most_lines = 40
array ids[most_lines]
count = 0
start = NaN
note(t, id) = (start = count == 0 ? t : start, t != start ? 0 : \
               (count = count + 1, count > most_lines ? 0 : (ids[count] = id, 0)))
stats rows using (note(column("t"), strcol("id"))) nooutput

set size ratio -1
set xlabel "x"
set ylabel "y"
if (count > 16) { unset key }
if (count > most_lines) {
    plot rows using "x":"y" with dots
} else {
    plot for [i = 1:count] rows using "x":(strcol("id") eq ids[i] ? column("y") : NaN) \
        with lines linewidth 2 title ids[i]
}
system remove_rows
