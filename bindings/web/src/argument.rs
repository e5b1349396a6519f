//! Reads the caller's JavaScript values. Each knows its path, such as `region.size`, so an error can name it.

use crate::fault::{Fault, Result};
use cuesta::{Error, ErrorKind};
use js_sys::{Array, ArrayBuffer, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

/// The greatest whole number that a JavaScript number holds exactly, 2⁵³ - 1.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
/// Chosen. A list's items are read one by one, and an array may claim any length.
const MAX_ITEMS: usize = 1 << 20;

pub(crate) struct Argument {
    path: String,
    value: JsValue,
}

impl Argument {
    pub(crate) fn new(name: &str, value: JsValue) -> Self {
        Self { path: name.into(), value }
    }

    pub(crate) fn into_value(self) -> JsValue {
        self.value
    }

    /// The error that says what it is, and what it should have been.
    pub(crate) fn expected(&self, allowed: &str) -> Fault {
        let value = &self.value;
        let found = match (value.as_f64(), value.as_string()) {
            _ if self.is_absent() => {
                return Error::new(ErrorKind::Missing, &self.path, "missing", allowed).into();
            }
            (Some(number), _) => format!("{number:?}"),
            (_, Some(text)) => format!("{:?}", text.chars().take(60).collect::<String>()),
            _ if value.is_array() => {
                format!("a list of {}", value.unchecked_ref::<Array>().length())
            }
            _ => format!("this {}", value.js_typeof().as_string().unwrap_or_default()),
        };
        Error::invalid(&self.path, found, allowed).into()
    }

    pub(crate) fn is_absent(&self) -> bool {
        self.value.is_null_or_undefined()
    }

    /// What `read` makes of it, unless it is left out.
    pub(crate) fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        (!self.is_absent()).then(|| read(self)).transpose()
    }

    /// A field of an object. One that is left out has no fields.
    pub(crate) fn get(&self, key: &str) -> Result<Self> {
        let value = match self.is_absent() {
            true => JsValue::UNDEFINED,
            false if !self.value.is_object() => return Err(self.expected("an object")),
            false => Reflect::get(&self.value, &key.into()).map_err(Fault)?,
        };
        Ok(Self { path: format!("{}.{key}", self.path), value })
    }

    pub(crate) fn keys(&self) -> Result<Vec<String>> {
        if self.is_absent() {
            return Ok(Vec::new());
        }
        if !self.value.is_object() || self.value.is_array() {
            return Err(self.expected("an object"));
        }
        let keys = Object::keys(self.value.unchecked_ref::<Object>());
        Ok(keys.iter().filter_map(|key| key.as_string()).collect())
    }

    /// These fields of an object. Any other is refused, since it is most likely a misspelling.
    pub(crate) fn fields<const N: usize>(&self, known: [&str; N]) -> Result<[Self; N]> {
        if let Some(key) = self.keys()?.iter().find(|key| !known.contains(&key.as_str())) {
            let (path, allowed) = (format!("{}.{key}", self.path), known.join(", "));
            let allowed = format_args!("one of {allowed}");
            return Err(Error::new(ErrorKind::Unknown, &path, "not known", allowed).into());
        }
        all(|index| self.get(known[index]))
    }

    /// The items of an array or a typed array.
    pub(crate) fn items(&self) -> Result<Vec<Self>> {
        let is_list = self.value.is_array() || ArrayBuffer::is_view(&self.value);
        let length = if is_list { self.get("length")?.value.as_f64() } else { None };
        let length = length.ok_or_else(|| self.expected("an array"))?;
        check_size(&self.path, length as usize, MAX_ITEMS)?;
        let item = |index| {
            let value = Reflect::get_u32(&self.value, index).map_err(Fault)?;
            Ok(Self { path: format!("{}.{index}", self.path), value })
        };
        (0..length as u32).map(item).collect()
    }

    /// An array of exactly `N` numbers, each of which `read` reads.
    pub(crate) fn array<T, const N: usize>(&self, read: fn(&Self) -> Result<T>) -> Result<[T; N]> {
        match self.items() {
            Ok(items) if items.len() == N => all(|index| read(&items[index])),
            _ => Err(self.expected(&format!("an array of {N} numbers"))),
        }
    }

    pub(crate) fn point<const N: usize>(&self) -> Result<[f64; N]> {
        self.array(Self::number)
    }

    /// A number for each axis, or one for both.
    pub(crate) fn pair(&self) -> Result<[f64; 2]> {
        if self.value.is_object() { self.point() } else { Ok([self.number()?; 2]) }
    }

    pub(crate) fn number(&self) -> Result<f64> {
        let finite = self.value.as_f64().filter(|number| number.is_finite());
        finite.ok_or_else(|| self.expected("a finite number"))
    }

    pub(crate) fn float(&self) -> Result<f32> {
        Ok(self.number()? as f32)
    }

    fn safe_integer(&self) -> Option<i64> {
        let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER;
        self.value.as_f64().filter(is_exact).map(|number| number as i64)
    }

    pub(crate) fn whole<T: TryFrom<i64>>(&self) -> Result<T> {
        let whole = self.safe_integer().ok_or_else(|| self.expected("a whole number"))?;
        T::try_from(whole).map_err(|_| self.expected(if whole < 0 { "0 or more" } else { "less" }))
    }

    /// A seed or an id. A number over 2⁵³ is refused, since it has already lost its last digits.
    pub(crate) fn word(&self) -> Result<u64> {
        let word = match self.value.is_bigint() {
            true => u64::try_from(self.value.clone()).ok(),
            false => self.safe_integer().and_then(|whole| u64::try_from(whole).ok()),
        };
        word.ok_or_else(|| {
            self.expected("a bigint from 0 to 2^64 - 1, or a whole number under 2^53")
        })
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(crate) fn text(&self) -> Result<String> {
        self.value.as_string().ok_or_else(|| self.expected("a string"))
    }

    /// A string as it is, or a number, a bigint or a boolean as TOML writes it.
    pub(crate) fn toml(&self) -> Result<String> {
        match self.value.as_bool() {
            Some(flag) => Ok(flag.to_string()),
            None if self.value.is_bigint() => Ok(self.word()?.to_string()),
            None if self.value.as_f64().is_some() => Ok(match self.safe_integer() {
                Some(whole) => whole.to_string(),
                None => format!("{:e}", self.number()?),
            }),
            None => {
                self.text().map_err(|_| self.expected("a number, a boolean or TOML in a string"))
            }
        }
    }

    /// It as a `T`, which is described as `what`.
    pub(crate) fn instance<T: JsCast>(&self, what: &str) -> Result<&T> {
        self.value.dyn_ref().ok_or_else(|| self.expected(what))
    }
}

/// WebAssembly has 4 GiB at most, and running out stops the whole module. So every size has a limit here.
pub(crate) fn check_size(name: &str, size: usize, most: usize) -> Result<()> {
    if size > most {
        let (size, most) = (format_args!("of {size} values"), format_args!("at most {most}"));
        return Err(Error::new(ErrorKind::Limit, name, size, most).into());
    }
    Ok(())
}

fn all<T, const N: usize>(read: impl Fn(usize) -> Result<T>) -> Result<[T; N]> {
    let mut values = (0..N).map(read).collect::<Result<Vec<T>>>()?.into_iter();
    Ok(core::array::from_fn(|_| values.next().expect("there are N")))
}
