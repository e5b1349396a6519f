//! Builds a recipe's climate and biomes.

use super::space::unwritten;
use super::{AnyLayers, Compiler, usual_biomes};
use crate::biome::{ClassifierParams, Factor, LakeZone, Lakes, Palette, Rule, Whittaker};
use crate::cover::{Classified, Cover, Source, TRACES};
use crate::recipe::{BiomeSpec, Factors, Output, Rows, Spec, unknown};
use crate::weather::{Latitudes, Weather};
use crate::{Biome, Error, ErrorKind};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub(super) fn lakes(spec: &Spec) -> Result<Option<Arc<Lakes>>, Error> {
    let Some(lakes) = &spec.lakes else { return Ok(None) };
    if spec.planet.is_some() {
        return Err(Error::invalid("lakes", "given", "none on a planet"));
    }
    if spec.biomes.is_some() {
        return Err(Error::invalid(
            "lakes",
            "given",
            "either [lakes] or [biomes], since the lakes have zones of their own",
        ));
    }
    let params = lakes.colour.map_or(lakes.params, |colour| lakes.params.colour(colour.linear()));
    Ok(Some(Arc::new(
        params.build(spec.seed.named("lakes")).map_err(|error| error.within("lakes"))?,
    )))
}

impl<'a> Compiler<'a> {
    pub(super) fn cover(&mut self) -> Result<Cover, Error> {
        let (spec, climate) = (self.spec, &self.spec.climate);
        let weather = Weather {
            moisture: self.root(&climate.moisture, "climate.moisture")?,
            warmth: self.root(&climate.warmth, "climate.warmth")?,
            latitudes: match &self.layers {
                AnyLayers::Flat(layers) => layers.space.latitudes,
                AnyLayers::Round(layers) => Latitudes::Globe(layers.space),
            },
            sea_level: spec.terrain.sea_level.unwrap_or(0.0),
            climate: climate.params.build().map_err(|error| error.within("climate"))?,
        };
        let (names, source) = match (self.lakes.clone(), &spec.biomes) {
            (Some(lakes), _) => (
                LakeZone::ALL.iter().map(|zone| zone.name().into()).collect(),
                Source::Lakes(lakes, self.time),
            ),
            (None, Some(biomes)) => self.biomes(biomes)?,
            (None, None) => usual_biomes::build(&spec.terrain, self.globe, spec.seed)?,
        };
        let colours: Vec<_> = match &source {
            Source::Classified(biomes) => biomes.palette.typical_colours().collect(),
            Source::Lakes(lakes, _) => lakes.typical_colours().collect(),
        };
        let biomes =
            names.into_iter().zip(colours).map(|(name, colour)| Biome { name, colour }).collect();
        Ok(Cover { weather, water: self.output(Output::Water), biomes, source })
    }

    fn biomes(&mut self, spec: &'a BiomeSpec) -> Result<(Vec<String>, Source), Error> {
        let height =
            spec.height.as_ref().map(|input| self.root(input, "biomes.height")).transpose()?;
        let noise = self.root(&spec.noise, "biomes.noise")?;
        let mottle =
            spec.mottle.as_ref().map(|input| self.root(input, "biomes.mottle")).transpose()?;

        let names = names(spec)?;
        let [lowest, highest] = if height.is_some() { [0.0, 1.0] } else { self.spec.terrain.range };
        let classifier = classifier(spec, &names)
            .heights(lowest, highest)
            .build()
            .map_err(|error| error.within("biomes"))?;
        let traces = TRACES.into_iter().filter(|&(factor, _)| classifier.uses(factor)).map(
            |(factor, output)| {
                self.output(output)
                    .map(|field| (factor, field))
                    .ok_or_else(|| unwritten("biomes.rules", output))
            },
        );
        let traces = traces.collect::<Result<_, _>>()?;
        let gradient =
            |name| spec.colours[name].iter().map(|colour| colour.linear()).collect::<Vec<_>>();
        let palette = Palette::new(names.iter().map(gradient))?;
        Ok((
            names,
            Source::Classified(
                Classified { classifier, palette, height, noise, mottle, traces }.into(),
            ),
        ))
    }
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
    };
    if let Some(name) = names.iter().find(|&name| !spec.colours.contains_key(name)) {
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
        if !spec.colours.contains_key(name) {
            let error = unknown(
                &format!("biomes.{list}.{index}.biome"),
                name,
                spec.colours.keys().map(String::as_str),
            );
            let allowed = format_args!("a biome that `biomes.colours` has: {}", error.allowed());
            let explained = Error::new(error.kind(), error.name(), error.value(), allowed);
            return Err(error.suggestion().into_iter().fold(explained, Error::suggest));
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
