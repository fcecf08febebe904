//! Compression, below every format.

use std::cell::Cell;
use std::io::{self, Read, Write};

use super::window::Reservation;
use crate::host::resources::{MIB, Ulimit};

/// With the largest blocks, which are also the default.
#[cfg(feature = "bzip2")]
const BZIP2_DECODER_MEMORY: u64 = 4 * MIB;

thread_local! {
    /// What the encoders take whose `compress` this thread is inside.
    static ENCODER_MEMORY: Cell<u64> = const { Cell::new(0) };
}

/// The error of a decoder that has read further than it has decoded.
#[derive(Debug)]
pub(crate) struct Damage {
    /// How many packed bytes it had come to.
    pub(crate) within: u64,
    pub(crate) cause: io::Error,
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Damage {}

/// A compression format. Each is a Cargo feature of the same name, on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// `.gz`
    Gzip,
    /// `.zst`
    Zstd,
    /// `.xz`
    Xz,
    /// `.bz2`
    Bzip2,
}

impl Compression {
    /// The compression that a file name's ending asks for.
    pub fn from_file_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "gz" | "gzip" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            "xz" => Some(Self::Xz),
            "bz2" | "bzip2" => Some(Self::Bzip2),
            _ => None,
        }
    }

    pub(crate) fn from_content(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            // The second is a skippable frame, which pzstd writes first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => {
                let starts_as = |magic: &[u8; 6]| rest.iter().zip(magic).all(|(a, b)| a == b);
                (starts_as(b"1AY&SY") || starts_as(b"\x17rE8P\x90")).then_some(Self::Bzip2)
            }
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
        }
    }

    fn not_built(self) -> io::Error {
        io::Error::new(io::ErrorKind::Unsupported, format!("this build lacks the `{}` feature", self.name()))
    }

    /// Each decoder reads every member, and fails on one that is cut short.
    #[allow(unreachable_patterns, unused, reason = "which arms exist depends on the features")]
    pub(crate) fn decoder(
        self,
        packed: impl Read + Send + 'static,
        mut window: Reservation,
    ) -> io::Result<Box<dyn Read + Send>> {
        match self {
            #[cfg(feature = "gzip")]
            Self::Gzip => {
                use flate2::bufread::GzDecoder;
                Ok(Box::new(super::members::Members::new(packed, GzDecoder::new, GzDecoder::into_inner)))
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => Ok(Box::new(super::zstd_frames::Frames::new(packed, window)?)),
            #[cfg(feature = "xz")]
            Self::Xz => Ok(Box::new(super::window::XzDecoder::new(packed, window)?)),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => {
                use bzip2::bufread::BzDecoder;
                window.take(BZIP2_DECODER_MEMORY)?;
                Ok(Box::new(super::members::Members::new(packed, BzDecoder::new, BzDecoder::into_inner)))
            }
            _ => Err(self.not_built()),
        }
    }

    /// At the levels that `encode` chooses.
    fn encoder_memory(self) -> u64 {
        match self {
            Self::Gzip => MIB / 2,
            Self::Zstd => 4 * MIB,
            Self::Xz => 32 * MIB,
            Self::Bzip2 => 8 * MIB,
        }
    }

    pub(crate) fn encoder_memory_in_use() -> u64 {
        ENCODER_MEMORY.get()
    }

    /// Compresses into `out` all that `write` writes, and ends the stream.
    ///
    /// The encoder counts against the memory limit of any trace that `write` reads.
    pub fn compress<T, E: From<io::Error>>(
        self,
        out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        let memory = self.encoder_memory();
        if let Some(ulimit) = Ulimit::current().filter(|ulimit| !ulimit.allows(memory)) {
            let cause = format!("writing {} takes more memory than {} leaves", self.name(), ulimit.command);
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, cause).into());
        }
        let outer = ENCODER_MEMORY.replace(ENCODER_MEMORY.get() + memory);
        let result = self.encode(out, write);
        ENCODER_MEMORY.set(outer);
        result
    }

    #[allow(unreachable_patterns, unused, reason = "which arms exist depends on the features")]
    fn encode<T, E: From<io::Error>>(
        self,
        out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        macro_rules! through {
            ($encoder:expr) => {{
                let mut encoder = $encoder;
                let result = write(&mut encoder)?;
                encoder.finish()?;
                Ok(result)
            }};
        }
        match self {
            #[cfg(feature = "gzip")]
            Self::Gzip => through!(flate2::write::GzEncoder::new(out, Default::default())),
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                let mut checked = zstd::Encoder::new(out, 0)?;
                checked.include_checksum(true)?;
                through!(checked)
            }
            #[cfg(feature = "xz")]
            Self::Xz => through!(liblzma::write::XzEncoder::new(out, 3)),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => through!(bzip2::write::BzEncoder::new(out, Default::default())),
            _ => Err(self.not_built().into()),
        }
    }
}
