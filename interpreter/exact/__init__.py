"""Works out the exact chance of each way that a game can end. ../odds.py is its public face.

The game's own code is run, on the Python engine, and chance is settled as late as possible. A roll or a shuffle puts
an *unknown* in memory, in the place of a number. The code may copy that about. Once it asks something of an unknown
whose answer is open, the run is dropped, and made again for each answer. So a card that nobody looks at is never dealt.

Positions whose memory is the same, word for word, are merged. They are compared in full, and not by a hash.

Some guesses are made in hope, such as that two cards cannot be told apart. A run that proves one wrong says so, and the
whole walk starts over without it. So an answer comes only from a walk in which every guess has held.

    unknowns.py    words that are not settled yet, and dice
    lumps.py       the faces that the script has not told apart
    pools.py       shuffled cards, and the chance of each way that they can lie
    dealer.py      answers what a run asks about such cards
    records.py     finds the things in a table
    shuffling.py   turns a zone's cards into unknowns
    sorting.py     sorts the zones whose order never matters; idle_orders.py and independent_turns.py find those
    tidying.py     blanks the memory that can no longer matter
    seating.py     the players
    machine.py     the engine, fitted for all this
    steps.py       what can follow one position
    budget.py      the limit on work
    graph.py       goes through all the positions, and adds up their chances
"""
