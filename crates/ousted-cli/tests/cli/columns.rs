//! The columns of a table of requests.
