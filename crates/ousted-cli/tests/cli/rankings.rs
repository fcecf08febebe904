//! Rankings as people have them.
