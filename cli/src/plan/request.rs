//! What the command line asks to have baked: a recipe, its inputs, and the flags in force.

use super::engines::engine_for;
use super::flags::Flags;
use super::framing::{Framing, origin_for};
use super::heightmap;
use super::sample_grid::check_size;
use super::source::Source;
use crate::args::bake::{BakeArgs, SHARD_NEEDS_TILE};
use cuesta::heightfield::Context;
use cuesta::{Recipe, World};
use cuesta_cli::load::{Coverage, Input, InputArgs};
use miette::{Result, bail};

pub(crate) struct Request {
    source: Source,
    /// The heightmap that the recipe was made for, if it was.
    heightmap: Option<Input>,
    pub(crate) inputs: InputArgs,
    pub(crate) flags: Flags,
    pub(crate) recipe: Recipe,
    pub(crate) framing: Framing,
}

/// What the argument in the recipe's place stands for.
struct Resolved {
    source: Source,
    heightmap: Option<Input>,
    inputs: InputArgs,
    flags: Flags,
    /// Changes to the recipe, ahead of the command line's.
    overrides: Vec<(String, String)>,
    /// `--spacing`, unless the heightmap took it.
    spacing: Option<[f64; 2]>,
}

impl Request {
    pub(crate) fn new(args: &BakeArgs) -> Result<Self> {
        let Resolved { source, heightmap, inputs, mut flags, mut overrides, spacing } =
            match heightmap::is_heightmap(&args.source.recipe, &args.source.inputs) {
                true => Resolved::heightmap(args)?,
                false => Resolved::recipe(args)?,
            };
        if args.shard.is_some() && flags.tile.is_none() {
            bail!("{SHARD_NEEDS_TILE}");
        }
        if let (Some(recorded), None) = (&flags.edits, &args.edits) {
            bail!(
                help = format!("give them again: --edits {recorded}"),
                "that bake had saved edits"
            );
        }
        if let (Some(centre), Some(size), Some(step)) = (args.centre, args.size, args.spacing) {
            let recipe =
                source.recipe(&[&overrides[..], &args.overrides(None, spacing)].concat())?;
            let origin = origin_for(&recipe, centre, size, step)?;
            overrides.push(("region.origin".into(), format!("{origin:?}")));
        }
        let sized =
            |size| source.recipe(&[&overrides[..], &args.overrides(size, spacing)].concat());
        let (recipe, framing) = build_recipe(sized, args.size, &mut flags)?;
        Ok(Self { source, heightmap, inputs, flags, recipe, framing })
    }

    pub(crate) fn world(&mut self, cx: &mut Context<'_>) -> Result<(World, Coverage)> {
        self.source.world(&self.recipe, &self.inputs, self.heightmap.take(), cx)
    }
}

impl Resolved {
    /// `--spacing` is that of the file's own samples, if nothing else gives them one.
    fn heightmap(args: &BakeArgs) -> Result<Self> {
        let (path, mut spacing) = (&args.source.recipe, args.spacing);
        let (mut flags, mut files) = (Flags::default().with(args), args.source.inputs.to_vec());
        files.push((heightmap::NAME.into(), path.clone()));
        let inputs = InputArgs::new(files, &flags.read);
        inputs.check()?;
        let mut map = Input::read(&inputs, heightmap::NAME, path, None)?;
        if let Some([east, south]) = spacing.take_if(|_| map.spacing.is_none()) {
            map.spacing = Some([east, south]);
            let own = flags.read.entry(heightmap::NAME.into()).or_default();
            own.push(format!("--spacing={east}x{south}"));
        }
        let range = map.range();
        flags.heightmap_range = Some(range);
        let source = heightmap::source(path, range);
        Ok(Self { source, heightmap: Some(map), inputs, flags, overrides: Vec::new(), spacing })
    }

    /// A recipe, a preset or a manifest.
    fn recipe(args: &BakeArgs) -> Result<Self> {
        let source = Source::open(&args.source.recipe)?;
        let recorded = source.manifest.as_ref().map(|manifest| manifest.flags.clone());
        let mut flags = recorded.unwrap_or_default().with(args);
        let inputs = InputArgs::new(args.source.inputs.to_vec(), &flags.read);
        let (mut heightmap, mut overrides) = (None, Vec::new());
        let file = inputs.iter().find(|(name, _)| name == heightmap::NAME);
        if let (Some(range), Some((name, path))) = (&mut flags.heightmap_range, file) {
            let map = Input::read(&inputs, name, path, None)?;
            let recorded = std::mem::replace(range, map.range());
            (heightmap, overrides) = (Some(map), heightmap::refit(&source, recorded, *range)?);
        }
        Ok(Self { source, heightmap, inputs, flags, overrides, spacing: args.spacing })
    }
}

/// The recipe, which `sized` builds with or without a size. One that does not suit it goes into `flags`.
fn build_recipe(
    sized: impl Fn(Option<[u64; 2]>) -> Result<Recipe>,
    size: Option<[u64; 2]>,
    flags: &mut Flags,
) -> Result<(Recipe, Framing)> {
    let has_engine = flags.target.and_then(engine_for).is_some();
    if flags.tile.is_none() && !has_engine && flags.heightmap_range.is_none() {
        let recipe = sized(size)?;
        recipe.region().map(check_size).transpose()?;
        return Framing::new(&recipe, flags).map(|framing| (recipe, framing));
    }
    let recipe = sized(None)?;
    let framing = Framing::new(&recipe, flags)?;
    // A planet's size always goes in its recipe, though a manifest may hold it beside that.
    let size =
        size.or(flags.size.take_if(|_| framing.is_planet).map(|it| it.map(|side| side as u64)));
    match size.map(|size| size.map(|side| side.try_into().unwrap_or(usize::MAX))) {
        Some(samples) if framing.suits_recipe(samples)? => Ok((sized(size)?, framing)),
        samples => {
            flags.size = samples.or(flags.size);
            Ok((recipe, framing))
        }
    }
}
