//! Writes results so that a file is replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

use super::paths::{is_open_descriptor, is_standard_stream};

/// A place to write to. Opening it shows most failures before any work is done or file is touched.
pub enum Output {
    Stream {
        name: String,
        stream: Box<dyn Write>,
    },
    /// No draft exists until all is known, so a signal during the work leaves none.
    File {
        path: PathBuf,
        content: Vec<u8>,
    },
}

impl Output {
    pub fn standard_error() -> Self {
        Self::Stream { name: "standard error".to_owned(), stream: Box::new(io::stderr()) }
    }

    pub fn standard_output() -> Self {
        Self::Stream { name: "standard output".to_owned(), stream: Box::new(io::stdout()) }
    }

    pub fn open(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::standard_output());
        }
        Self::open_file(path).with_context(|| format!("{}: cannot write", path.display()))
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        if let Ok(existing) = fs::metadata(path) {
            // Also refuses a folder or a read-only file, which a rename would not.
            let stream = Box::new(fs::File::options().append(true).open(path)?);
            if !existing.is_file() || is_open_descriptor(path) {
                return Ok(Self::Stream { name: path.display().to_string(), stream });
            }
        }
        // Through a symbolic link, the file is replaced and the link stays.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // Whether the folder takes a new file. Discarding a draft would wait for the disk.
        tempfile::tempfile_in(path.parent().unwrap_or(&path))?;
        Ok(Self::File { path, content: Vec::new() })
    }

    pub fn write(&mut self, content: &[u8]) -> Result<()> {
        match self {
            Self::Stream { name, stream } => match stream.write_all(content).and_then(|()| stream.flush()) {
                // The reader has seen all that it wanted.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written.with_context(|| format!("{name}: cannot write")),
            },
            Self::File { content: own, .. } => {
                own.extend(content);
                Ok(())
            }
        }
    }

    /// Writes the rest, and puts a file in its place.
    pub fn finish(mut self, content: &[u8]) -> Result<()> {
        self.write(content)?;
        let Self::File { path, content } = self else { return Ok(()) };
        let replace = || {
            let mut draft = AtomicWriteFile::open(&path)?;
            draft.write_all(&content)?;
            draft.commit()
        };
        replace().with_context(|| format!("{}: cannot write", path.display()))
    }
}
