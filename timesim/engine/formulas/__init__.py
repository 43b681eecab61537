"""House rules: parameters as formulas. Nothing here knows a game.

A game marks the parameters that take one (`settings`) and declares its `names`. `house` checks
them against each other, by `parsing` each text into steps of whole-number `arithmetic`, and makes
`clauses` of them. The extra `actions` and the `endings` build on those.
"""
