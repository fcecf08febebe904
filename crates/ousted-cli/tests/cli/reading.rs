//! Traces as people have them.
