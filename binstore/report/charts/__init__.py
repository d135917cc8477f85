"""Charts, as Vega-Lite specifications. Each is a function of a sheet and the rows of its query.

They are plain dictionaries because importing Altair takes longer than writing the whole page.
Users' names appear only as data, never in a field name or an expression.
"""
