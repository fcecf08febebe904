//! Logs in their own formats.
