"""Draw chapter 10's curves, RUN's score and rating against its steps, into docs/images."""

import sys

from footage import save

import pgpong

if __name__ == "__main__":
    figure = pgpong.plot(sys.argv[1])
    score, score_by_time, rating, rating_by_time = figure.axes
    score_by_time.remove()  # Time means little in a run that has shared its cores.
    rating_by_time.remove()
    figure.legends.clear()
    for axes, place in zip((score, rating), figure.add_gridspec(2, 1), strict=True):
        axes.set_subplotspec(place)
    figure.set_size_inches(7.2, 6.4)
    save(figure, "long.png")
