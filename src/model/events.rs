//! What a long computation tells whoever is watching.

/// A step of progress.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// What is being worked on from now on, such as `tabulating to size 173`.
    Phase(String),
    /// How many of the current job's items are finished.
    Count {
        /// The number finished.
        done: u64,
        /// The number in all.
        total: u64,
    },
    /// A result that is worth a line in a log, such as `proved heaps up to 12`.
    Note(String),
    /// Something that the user should look at, such as a damaged file.
    Warning(String),
}

/// Where events go. `&|_| {}` ignores them.
pub type Events<'a> = &'a (dyn Fn(Event) + Sync);
