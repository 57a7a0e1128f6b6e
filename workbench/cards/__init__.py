"""A game's cards, away from play: picking some out, listing, exporting and printing them, with boards and pieces."""
