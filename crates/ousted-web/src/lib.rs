//! ousted as WebAssembly, for the page in `web/`: JSON in, JSON out. `web/src/types.d.ts` has the shape of both.

mod form;
mod questions;
mod request;
mod wording;
mod worker;
