//! The proof format and its small checker. Knows nothing of tables, fitting, the prover or floating point.
