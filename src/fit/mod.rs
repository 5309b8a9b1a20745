//! Labelled points in, a short region out. Does not know which game it is.
