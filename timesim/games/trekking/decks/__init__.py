"""Tables of cards and itineraries, as designers and teachers write them."""
