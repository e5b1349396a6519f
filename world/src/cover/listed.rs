//! Builds the classifier that a recipe's `[biomes]` lists.

use super::classified::Classified;
use crate::biome::{ClassifierParams, Factor, Koppen, Palette, Rule, Whittaker};
use crate::domain::{Field, Shared, share};
use crate::layers::{Layers, OwnBiomes};
use crate::noise::NoiseFn;
use crate::noise::math::max;
use crate::spec::{BiomeSpec, Factors, Input, Output, Rows, unknown};
use crate::{Error, ErrorKind};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub(super) fn build<'a>(spec: &'a BiomeSpec, layers: &mut Layers<'a>) -> Result<Classified, Error> {
    let height = spec.height.as_ref().map(|input| height(input, layers)).transpose()?;
    let noise = layers.root(&spec.noise, "biomes.noise")?;
    let mottle =
        spec.mottle.as_ref().map(|input| layers.root(input, "biomes.mottle")).transpose()?;

    let mut names = names(spec)?;
    // A recipe of version 1 has always had only the biomes that its rows and rules name.
    if layers.spec.version > 1 || layers.spec.has_earthworks() {
        names.extend(only_painted(spec, &names));
    }
    let [lowest, highest] = if height.is_some() { [0.0, 1.0] } else { layers.spec.terrain.range };
    let classifier = classifier(spec, &names).heights(lowest, highest).build();
    let classifier = classifier.map_err(|error| error.within("biomes"))?;
    let palette = Palette::new(names.iter().filter_map(|name| gradient(spec, name)))?;
    let mut cover =
        Classified::new(OwnBiomes { classifier, palette, names }, noise, &layers.outputs)?;
    (cover.height, cover.mottle) = (height, mottle);
    Ok(cover)
}

/// The field of `biomes.height`. One that does not read the ground still has to follow it when it is built on or edited, so
/// it moves by the change in height, as a share of the recipe's range.
fn height<'a>(input: &'a Input, layers: &mut Layers<'a>) -> Result<Field, Error> {
    fn moved<const D: usize>([own, now, then]: [&Shared<D>; 3], per_metre: f32) -> Shared<D> {
        share(own.clone().add(now.clone().add(then.clone().scale(-1.0)).scale(per_metre)))
    }
    let own = layers.root(input, "biomes.height")?;
    let natural = layers.works.natural_ground.as_ref().filter(|_| !layers.reads_ground(input));
    let Some(natural) = natural else { return Ok(own) };
    let ([lowest, highest], ground) = (layers.spec.terrain.range, &layers.outputs[&Output::Ground]);
    let (fields, per_metre) = ([&own, ground, natural], 1.0 / max(highest - lowest, 1e-6));
    layers.domain.field(
        || Ok(moved(fields.map(|field| &field.map), per_metre)),
        || Ok(moved(fields.map(|field| &field.space), per_metre)),
    )
}

/// The biomes that have colours but are not among the `natural` ones, in the order of their names.
fn only_painted(spec: &BiomeSpec, natural: &[String]) -> Vec<String> {
    let is_koppen_group = |name: &str| {
        matches!(spec.rows, Rows::Koppen)
            && Koppen::ALL.iter().any(|class| class.name().starts_with(name))
    };
    let names = spec.colours.keys();
    names.filter(|name| !natural.contains(name) && !is_koppen_group(name)).cloned().collect()
}

/// A biome's colours. One of Köppen's classes takes those of the longest start of its symbol that has any, such as
/// `Df` or `D` for `Dfb`, or else its natural ones.
fn gradient(spec: &BiomeSpec, name: &str) -> Option<Vec<[f32; 3]>> {
    let listed = |name: &str| Some(spec.colours.get(name)?.iter().map(|c| c.linear()).collect());
    let class = Koppen::ALL.iter().find(|class| class.name() == name);
    let Some(class) = class.filter(|_| matches!(spec.rows, Rows::Koppen)) else {
        return listed(name);
    };
    let inherited = (1..=name.len()).rev().find_map(|letters| listed(&name[..letters]));
    inherited.or_else(|| Some(class.colours().into()))
}

/// The biomes, in the order that the rows and then the rules first name them.
fn names(spec: &BiomeSpec) -> Result<Vec<String>, Error> {
    let mut names: Vec<String> = Vec::new();
    let rows = match &spec.rows {
        Rows::Listed(rows) => rows.as_slice(),
        Rows::Whittaker => {
            names.extend(Whittaker::ALL.iter().map(|biome| biome.name().into()));
            &[]
        }
        Rows::Koppen => {
            names.extend(Koppen::ALL.iter().map(|class| class.name().into()));
            &[]
        }
    };
    if let Some(name) = names.iter().find(|name| gradient(spec, name).is_none()) {
        let path = format!("biomes.colours.{name}");
        return Err(Error::new(
            ErrorKind::Missing,
            &path,
            "missing",
            "colours for each of Whittaker's nine biomes",
        ));
    }
    let rows = rows.iter().enumerate().map(|(index, row)| ("rows", index, &row.biome));
    let rules = spec.rules.iter().enumerate().map(|(index, rule)| ("rules", index, &rule.biome));
    for (list, index, name) in rows.chain(rules) {
        if gradient(spec, name).is_none() {
            let error = unknown(
                &format!("biomes.{list}.{index}.biome"),
                name,
                spec.colours.keys().map(String::as_str),
            );
            let allowed = format_args!("a biome that `biomes.colours` has: {}", error.allowed());
            return Err(error.reworded(error.value(), allowed));
        }
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    Ok(names)
}

fn classifier(spec: &BiomeSpec, names: &[String]) -> ClassifierParams {
    let number = |name: &String| names.iter().take_while(|&other| other != name).count();
    let mut params = match &spec.rows {
        Rows::Whittaker => ClassifierParams::whittaker(),
        Rows::Koppen => ClassifierParams::koppen(),
        Rows::Listed(rows) => rows.iter().fold(ClassifierParams::default(), |params, row| {
            params.row(number(&row.biome), row.height, row.moisture)
        }),
    };
    for rule in &spec.rules {
        let floors = with_each(&rule.above, Rule::new(number(&rule.biome)), Rule::above);
        params = params.rule(with_each(&rule.below, floors, Rule::below));
    }
    with_each(
        &spec.roughness,
        with_each(&spec.blend, params, ClassifierParams::blend),
        ClassifierParams::roughness,
    )
}

/// Calls a setter with each of `factors`, slopes being turned to radians.
fn with_each<T>(factors: &Factors, start: T, set: fn(T, Factor, f32) -> T) -> T {
    factors.iter().fold(start, |so_far, (&factor, &value)| {
        set(so_far, factor, if factor == Factor::Slope { value.to_radians() } else { value })
    })
}
