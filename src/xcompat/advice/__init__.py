"""The one source of advice: which remedies work where, and the words and calls that give them."""
