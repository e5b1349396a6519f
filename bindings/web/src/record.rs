//! Results as plain JavaScript values. Every array is a copy with a buffer of its own, so it outlives the world, and a
//! worker can transfer it.

use js_sys::{Array, Float32Array, Object, Reflect};
use wasm_bindgen::JsValue;

/// An object literal. A `None` becomes `undefined`.
macro_rules! record {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::record::object(&[$((stringify!($key), wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use record;

pub(crate) fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        // Setting a key of a new plain object cannot fail.
        let _ = Reflect::set(&object, &JsValue::from_str(key), value);
    }
    object.into()
}

/// The fields of both records, in the first.
pub(crate) fn merged(first: JsValue, second: JsValue) -> JsValue {
    Object::assign(&Object::from(first), &Object::from(second)).into()
}

pub(crate) fn list<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

pub(crate) fn floats(values: &[f32]) -> JsValue {
    Float32Array::from(values).into()
}

pub(crate) fn vectors<const N: usize>(values: &[[f32; N]]) -> JsValue {
    floats(values.as_flattened())
}
