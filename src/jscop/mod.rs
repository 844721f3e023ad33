//! Polly's JSCoP format, in and out. `docs/jscop.md` gives its meaning and our added keys.

mod describe;
mod export;
mod fields;
mod frontend;
mod import;
mod locate;
mod names;
mod namesakes;
mod obstacles;
mod safe_loads;
mod split;

use std::io::Read;
use std::path::Path;

use serde_json::Value as Json;

use crate::input::read_limited;
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Remark, Scop};
use crate::{Error, sets};
use export::Flavor;
pub(crate) use frontend::JscopFrontend;
pub(crate) use import::parse as parse_document;
pub(crate) use namesakes::target;
pub(crate) use obstacles::hide_symbolic_arrays;
pub(crate) use split::Split;

type Object = serde_json::Map<String, Json>;

/// The key under which each object holds our additions.
pub(crate) const OUR_KEY: &str = "scoptrim";
pub(crate) const FORMAT_VERSION: u64 = 1;

/// A JSCoP file: its SCoP, and everything else that it says, to be written back.
#[derive(Clone)]
pub struct Jscop {
    scop: Scop,
    document: Object,
    /// Tells whether `scop` is still the one that `document` describes.
    described: sets::Context,
}

impl Jscop {
    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = std::fs::File::open(path).map_err(|error| Error::new(error.to_string()).in_file(&name))?;
        Self::from_reader(file, &name)
    }

    /// Reads a file's content, for example from `text.as_bytes()`. Errors call it `name`.
    pub fn from_reader(reader: impl Read, name: &str) -> Result<Self, Error> {
        Self::load(reader).map_err(|error| error.in_file(name))
    }

    fn load(reader: impl Read) -> Result<Self, Error> {
        let bytes = read_limited(reader, MAX_FILE_BYTES)?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(Error::new("this is not UTF-8 text: save the file as UTF-8").at_offset(&text, offset));
        }
        let document = import::parse(&text)?;
        let scop = import::build(&document).map_err(|error| locate::locate(error, &text))?;
        Ok(Self { described: scop.isl().clone(), scop, document })
    }

    pub(crate) fn from_document(document: Json) -> Result<Self, Error> {
        let document = fields::Fields::of(&document)?.0.clone();
        let scop = import::build(&document)?;
        Ok(Self { described: scop.isl().clone(), scop, document })
    }

    /// The file for a SCoP that came from elsewhere. It may already be simplified.
    pub fn from_scop(scop: Scop) -> Result<Self, Error> {
        Ok(Self { document: describe::document(&scop)?, described: scop.isl().clone(), scop })
    }

    /// The same file, in which only the arrays `live_out` matter at the end, or else those that did;
    /// less the `temporaries`. Names may leave out `MemRef_`. Edits made so far are undone.
    pub fn with_live_out(&self, live_out: Option<&[String]>, temporaries: &[String]) -> Result<Self, Error> {
        let resolve = |name: &String| {
            let known = [name.clone(), format!("MemRef_{name}")].into_iter().find(|name| {
                self.scop.arrays.iter().any(|array| array.name == *name) || self.scop.layouts.contains_key(name)
            });
            known.ok_or_else(|| Error::new(format!("no accessed array is called `{name}`")))
        };
        let temporaries = temporaries.iter().map(resolve).collect::<Result<Vec<String>, Error>>()?;
        let mut entries = live_out.unwrap_or(&[]).iter().map(resolve).collect::<Result<Vec<String>, Error>>()?;
        entries.retain(|name| !temporaries.contains(name));
        if live_out.is_none() {
            entries = describe::live_out(&self.scop, &temporaries)?;
            let is_accessed = |name: &String| self.scop.arrays.iter().any(|array| array.name == *name);
            let untouched = self.scop.layouts.keys().filter(|name| !is_accessed(name) && !temporaries.contains(name));
            entries.extend(untouched.filter(|name| self.scop.is_live_if_written(name)).cloned());
        }
        let mut document = self.document.clone();
        let ours = document.entry(OUR_KEY).or_insert(Json::Null);
        (ours["version"], ours["live_out"]) = (FORMAT_VERSION.into(), entries.into());
        Self::from_document(document.into())
    }

    /// The SCoP, with all edits so far.
    #[must_use]
    pub fn scop(&self) -> &Scop {
        &self.scop
    }

    /// The SCoP, to give to a [`Simplifier`](crate::Simplifier).
    pub fn scop_mut(&mut self) -> &mut Scop {
        &mut self.scop
    }

    /// The simplified model: accesses and statements gone, domains narrowed.
    pub fn to_jscop(&self) -> Result<String, Error> {
        self.export(Flavor::Model, Split::None)
    }

    /// A file for Polly's importer: every statement and access in its place, and writes narrowed.
    /// Dead instances get loops of their own where Polly's legality check allows it.
    ///
    /// Fails on edits that Polly cannot express: simplify with
    /// [`for_polly_importer`](crate::Simplifier::for_polly_importer).
    pub fn to_polly(&self) -> Result<String, Error> {
        self.to_polly_with(Split::Legal)
    }

    pub(crate) fn to_polly_with(&self, split: Split) -> Result<String, Error> {
        self.export(Flavor::Importer, split)
    }

    /// Reasons why Polly will refuse the result of [`to_polly`](Self::to_polly).
    #[must_use]
    pub fn import_obstacles(&self) -> Vec<Remark> {
        obstacles::import_obstacles(&self.scop, &self.document)
    }

    fn export(&self, flavor: Flavor, split: Split) -> Result<String, Error> {
        if !self.described.is(self.scop.isl()) {
            return Self::from_scop(self.scop.clone())?.export(flavor, split);
        }
        export::text(&self.scop, &self.document, flavor, split)
    }
}

impl std::fmt::Debug for Jscop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.scop.fmt(out)
    }
}
