//! A brush stroke, from a plain object.

use crate::argument::Argument;
use crate::fault::Result;
use cuesta::World;
use cuesta::earthworks::Stroke;

pub(crate) fn read_stroke(world: &World, stroke: &Argument) -> Result<Stroke<3>> {
    let kind = stroke.get("kind")?;
    let name = kind.text()?;
    let own_key = match name.as_str() {
        "raise" | "lower" => "metres",
        "flatten" => "height",
        "paint" => "biome",
        // It has no key of its own.
        "smooth" => "kind",
        "fell" => {
            let [_, position, id] = stroke.fields(["kind", "position", "id"])?;
            return Ok(Stroke::fell(position.point::<3>()?, id.word()?));
        }
        _ => return Err(kind.expected("raise, lower, flatten, smooth, paint or fell")),
    };
    let [_, centre, radius, strength, hardness, own] =
        stroke.fields(["kind", "centre", "radius", "strength", "hardness", own_key])?;
    let (centre, radius) = (centre.point::<3>()?, radius.number()?);
    let mut brush = match name.as_str() {
        "raise" => Stroke::raise(centre, radius, own.float()?),
        "lower" => Stroke::lower(centre, radius, own.float()?),
        "flatten" => Stroke::flatten(centre, radius, own.float()?),
        "paint" => Stroke::paint(centre, radius, read_biome(world, &own)?),
        _ => Stroke::smooth(centre, radius),
    };
    if let Some(strength) = strength.optional(Argument::float)? {
        brush = brush.strength(strength);
    }
    Ok(hardness.optional(Argument::float)?.map_or(brush, |hardness| brush.hardness(hardness)))
}

fn read_biome(world: &World, biome: &Argument) -> Result<u8> {
    let (name, names) = (biome.text()?, world.biomes().iter().map(|biome| biome.name()));
    let place = names.clone().position(|known| known == name).and_then(|at| u8::try_from(at).ok());
    place.ok_or_else(|| biome.expected(&format!("one of {}", names.collect::<Vec<_>>().join(", "))))
}
