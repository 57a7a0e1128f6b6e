"""A game's cards, away from play: picking some out, listing them, exporting them and printing them."""
