"""The charts, in Altair. Each function returns one without data; drawings.py calls and caches it.

A chart gets the rows of its figure when it is shown, and these parameters for its expressions:

    entries   the runs, best first; the theme's colours and shapes are in this order
    listed    the runs that get a row, in a chart with a row for each
    leading   the few that lines make bold
    chosen    the highlighted ones
    room      the width in pixels that there is for the chart
    name_room the characters that a row's name may have, enough to tell it from the others

Users' names are thus only ever data, never part of a field name or an expression.
"""
