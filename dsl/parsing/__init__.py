"""From text to syntax nodes, and back.

parser.py             the way in, and recovery from errors
parse_cache.py        the declarations that have been parsed before
passage.py            the piece of a file that is being parsed
indentation.py        indentation as tokens
keywords.py           which words of a line are keywords, and which are names
rule_parts.py         what a rule of the grammar matched
declaration_nodes.py  a builder for each rule about declarations
code_nodes.py         a builder for each rule about hooks, statements and expressions
syntax_errors.py      the messages and hints
syntax.py, tags.py    the nodes, and the enums in them
prelude.py            the script that every game starts with
imports.py            a whole game's declarations, from all of its files
later_cards.py        a script's own cards, where a bundled game has gained their names since
later_names.py        a script's own names, where a bundled game has taken them up since
formatter.py          `rulebender fmt`
"""
