//! A game and a region in, a certificate or a counterexample out. Does not know how the region was found.
