"""The class server: games, puzzles and lessons as web pages, in one process.

`room` holds the class, with its `pupils`, `tables` and `desks`, and `store` keeps all of it.
`web/` answers browsers, and hands each open page's messages to one of the `screens/`. Only a
teacher's own notebook gets a kernel, in `notebooks/`.
"""
