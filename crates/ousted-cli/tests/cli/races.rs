//! Timing exports as people have them.
