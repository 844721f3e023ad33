//! Typed access to the keys of a JSON object, with errors that name the key.

use serde::Deserialize;
use serde_json::Value as Json;

use super::{OUR_KEY, Object};
use crate::Error;

/// An object of the file. A key whose value is `null` counts as absent.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Object);

impl<'a> Fields<'a> {
    pub fn of(json: &'a Json) -> Result<Self, Error> {
        json.as_object().map(Self).ok_or_else(|| Error::new("expected an object"))
    }

    pub fn optional<T: Deserialize<'a>>(self, key: &str) -> Result<Option<T>, Error> {
        let parsed = self.0.get(key).map(Option::<T>::deserialize).transpose();
        parsed.map(Option::flatten).map_err(|error| Error::new(error.to_string()).under(key))
    }

    pub fn required<T: Deserialize<'a>>(self, key: &str) -> Result<T, Error> {
        self.optional(key)?.ok_or_else(|| missing(key))
    }

    /// Maps `read` over the objects of a list.
    pub fn each<T>(self, key: &str, mut read: impl FnMut(usize, Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let items = match self.0.get(key) {
            None | Some(Json::Null) => return Ok(Vec::new()),
            Some(items) => items.as_array().ok_or_else(|| Error::new("expected a list").under(key))?,
        };
        let read_item = |(index, item)| {
            Self::of(item).and_then(|item| read(index, item)).map_err(|error| error.under_item(key, index))
        };
        items.iter().enumerate().map(read_item).collect()
    }

    /// Our additions to this object. A misspelt one is an error: ignoring it could cost a write.
    pub fn additions(self, known: &[&str]) -> Result<Option<Self>, Error> {
        let Some(json) = self.0.get(OUR_KEY).filter(|json| !json.is_null()) else { return Ok(None) };
        let additions = Self::of(json).map_err(|error| error.under(OUR_KEY))?;
        match additions.0.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(Error::new(format!("unknown key `{key}`: expected {}", known.join(", "))).under(key)),
            None => Ok(Some(additions)),
        }
    }
}

pub fn missing(key: &str) -> Error {
    Error::new(format!("the key `{key}` is missing"))
}
