//! Markdown, HTML and plots. Computes no outcomes, fits or proofs.

pub mod export;
