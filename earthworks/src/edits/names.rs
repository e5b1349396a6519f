//! Names for materials, so that saved paint keeps its meaning when a game adds a material or reorders them.

use super::Edits;
use super::trie::Shared;
use alloc::string::String;
use cuesta_noise_core::{Error, ErrorKind};

impl<const D: usize> Edits<D> {
    /// The number of the material called `name`. A new name gets the next number, from 0 on.
    ///
    /// Names are saved with the edits. So paint by the numbers that this gives, and a later version of a game, with other
    /// materials, still knows what each number of an old save was.
    ///
    /// ```
    /// use cuesta_earthworks::{Datum, Edits, Stroke, noise::constant};
    ///
    /// let mut edits = Edits::new(Datum::PLANE, 1.0)?;
    /// let gravel = edits.material_named("gravel")?;
    /// edits.apply(&Stroke::paint([0.0, 0.0], 5.0, gravel), &constant(0.0))?;
    ///
    /// let loaded = Edits::from_bytes(Datum::PLANE, &edits.to_bytes())?;
    /// assert_eq!(loaded.material_names()[usize::from(gravel)], "gravel");
    /// # Ok::<(), cuesta_earthworks::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name is new, and 256 others have been given.
    pub fn material_named(&mut self, name: &str) -> Result<u8, Error> {
        let place = self.names.iter().take_while(|known| *known != name).count();
        let material = u8::try_from(place).map_err(|_| {
            Error::new(ErrorKind::Limit, "material", name, "one of the 256 that have names")
        })?;
        if place == self.names.len() {
            Shared::make_mut(&mut self.names).push(name.into());
        }
        Ok(material)
    }

    /// The names that [`material_named`](Self::material_named) has been given, in the order of their numbers.
    pub fn material_names(&self) -> &[String] {
        &self.names
    }
}
