//! All contact with `web/src/worker.js`, and all of the crate's `unsafe`.
#![allow(unsafe_code)]

use std::io::{self, Read};

use serde_json::{Value, json};

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Copies the request's JSON.
    fn copy_request(to: *mut u8);
    /// Copies at most `len` bytes of a file, and says how many, or -1 if the file cannot be read.
    fn copy_file(file: usize, offset: f64, to: *mut u8, len: usize) -> isize;
    /// Hands some JSON to the page.
    fn post(json: *const u8, len: usize);
}

/// Answers the worker's request, whose JSON is `len` bytes long.
#[unsafe(no_mangle)]
extern "C" fn answer(len: usize) {
    std::panic::set_hook(Box::new(|panic| tell(&json!({"panic": panic.to_string()}))));
    let mut request = vec![0; len];
    // SAFETY: the worker writes the `len` bytes that it announced.
    unsafe { copy_request(request.as_mut_ptr()) };
    tell(&crate::questions::reply(&serde_json::from_slice(&request).expect("the page sends a request")));
}

pub fn tell(news: &Value) {
    let text = news.to_string();
    // SAFETY: the worker only reads these bytes, and is done with them when it returns.
    unsafe { post(text.as_ptr(), text.len()) };
}

/// One of the request's files, read a piece at a time.
pub struct FileReader {
    file: usize,
    offset: u64,
}

impl FileReader {
    pub fn new(file: usize) -> Self {
        Self { file, offset: 0 }
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the worker writes no more than the buffer's length.
        let count = unsafe { copy_file(self.file, self.offset as f64, buffer.as_mut_ptr(), buffer.len()) };
        let gone = |_| io::Error::other("it has changed or moved since you chose it");
        let count = usize::try_from(count).map_err(gone)?;
        self.offset += count as u64;
        Ok(count)
    }
}
