//! Feeds a recipe's values to serde, so that a library's own parameter types read them.
//!
//! The TOML crate's deserialiser would do this too, but its errors are plain strings. This one
//! names the key, says what is allowed in plain words, takes whole numbers and floats for each
//! other, and takes names in any letter case.

use super::suggest::{same_word, unknown};
use super::value::{Node, Value};
use crate::Error;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// A value and its dotted path.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub(super) node: &'a Node,
    pub(super) path: &'a str,
    /// The recipe's, which picks the defaults.
    pub(super) version: u32,
}

/// Our error, in the form that serde needs.
#[derive(Debug)]
pub(super) struct Fault(pub(super) Error);

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl core::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self(Error::invalid("", "not readable", message))
    }
}

impl Leaf<'_> {
    pub(super) fn expected(self, allowed: impl Display) -> Error {
        Error::invalid(self.path, self.node, allowed)
    }

    fn whole<T: TryFrom<i128>>(self, allowed: &str) -> Result<T, Fault> {
        let whole = match self.node.value {
            Value::Whole(whole) => Some(whole),
            // Past 2⁵³ a float may not be the number that was written.
            Value::Number(number) if number.abs() <= 9e15 && number == libm::trunc(number) => {
                Some(number as i128)
            }
            // Most TOML libraries stop at 2⁶³, so a larger seed may be written in quotes.
            Value::Text(ref digits) if digits.parse::<i64>().is_ok() => {
                return Err(Fault(self.expected(format_args!("{allowed}, with no quotes"))));
            }
            Value::Text(ref digits) => digits.parse().ok().filter(|&whole| whole > i64::MAX.into()),
            _ => None,
        };
        whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| Fault(self.expected(allowed)))
    }

    fn number(self) -> Result<f64, Fault> {
        match self.node.value {
            Value::Whole(whole) => Ok(whole as f64),
            Value::Number(number) => Ok(number),
            _ => Err(Fault(self.expected("a number"))),
        }
    }

    /// Which of `names` this is.
    pub(super) fn choice(self, names: &[&'static str]) -> Result<&'static str, Error> {
        let Value::Text(text) = &self.node.value else {
            let error = self.expected(format_args!("one of {}, in quotes", names.join(", ")));
            return Err(error.with_choices(names.iter().copied()));
        };
        let found = names.iter().find(|name| same_word(name, text));
        found.copied().ok_or_else(|| unknown(self.path, text, names.iter().copied()))
    }
}

impl<'de> Deserializer<'de> for Leaf<'_> {
    type Error = Fault;

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node.value {
            Value::Bool(value) => visitor.visit_bool(value),
            _ => Err(Fault(self.expected("true or false"))),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u32(self.whole("a whole number, neither negative nor huge")?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u64(self.whole("a whole number from 0 to 18446744073709551615")?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_i64(self.whole("a whole number of up to 18 digits")?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f32(self.number()? as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_str(text),
            _ => Err(Fault(self.expected("text, in quotes"))),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.value {
            Value::List(items) => {
                visitor.visit_seq(Items { items: items.iter().enumerate(), list: self })
            }
            _ => Err(Fault(self.expected("a list, in square brackets"))),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.value {
            Value::List(items) if items.len() == len => self.deserialize_seq(visitor),
            _ => Err(Fault(
                self.expected(format_args!("a list of {len} numbers, in square brackets")),
            )),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(StrDeserializer::new(self.choice(names).map_err(Fault)?))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        Err(Fault(self.expected(&visitor as &dyn de::Expected)))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 char str bytes byte_buf option unit unit_struct newtype_struct
        tuple_struct map struct identifier ignored_any
    }
}

struct Items<'a> {
    items: core::iter::Enumerate<core::slice::Iter<'a, Node>>,
    list: Leaf<'a>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let Some((index, node)) = self.items.next() else { return Ok(None) };
        let path = &join(self.list.path, &index.to_string());
        seed.deserialize(Leaf { node, path, ..self.list }).map(Some)
    }
}

/// Lets a struct take its own fields from a table that holds other keys as well, and notes their
/// names in `known`.
pub(super) struct Group<'a> {
    pub(super) table: Leaf<'a>,
    /// Values for keys that the table leaves out, in place of the struct's own defaults.
    pub(super) defaults: &'a Node,
    pub(super) known: &'a mut Vec<&'static str>,
}

impl<'de> Deserializer<'de> for Group<'_> {
    type Error = Fault;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.known.extend(keys);
        let Self { table, defaults, .. } = self;
        visitor.visit_map(GroupEntries { table, defaults, keys: keys.iter(), current: None })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.table.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct GroupEntries<'a> {
    table: Leaf<'a>,
    defaults: &'a Node,
    keys: core::slice::Iter<'static, &'static str>,
    current: Option<(&'static str, &'a Node)>,
}

impl<'de> MapAccess<'de> for GroupEntries<'_> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        self.current =
            self.keys.find_map(|&key| Some((key, self.table.node.child_or(key, self.defaults)?)));
        self.current.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Fault> {
        let (key, node) =
            self.current.ok_or_else(|| <Fault as de::Error>::custom("a key first"))?;
        seed.deserialize(Leaf { node, path: &join(self.table.path, key), ..self.table })
    }
}

pub(crate) fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}
