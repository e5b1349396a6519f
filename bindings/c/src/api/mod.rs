//! The exported functions, in the header's order. The first line of each module is its heading there.
//!
//! Each function checks the places for its results first, so that a call that is refused has changed nothing else.

pub(crate) mod library;

pub(crate) mod context;

pub(crate) mod places;

pub(crate) mod recipes;

pub(crate) mod worlds;

pub(crate) mod queries;

pub(crate) mod chunks;

pub(crate) mod rivers;

pub(crate) mod roads;

pub(crate) mod edits;

pub(crate) mod streaming;

pub(crate) mod noise;

pub(crate) mod erosion;

pub(crate) mod scatter;
