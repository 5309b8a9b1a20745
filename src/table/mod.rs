//! Exact outcomes. Knows nothing of regions.
