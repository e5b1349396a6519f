//! From the conditions at each sample to a weight for each biome.

use crate::border::{Border, RUN, any};
use crate::conditions::FACTORS;
use crate::table::{MAX_VALUE, Row, Table};
use crate::{Conditions, Factor, Koppen, Rule, Whittaker, koppen};
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;
use cuesta_noise_core::{Error, ErrorKind, vectorised};

/// Each biome takes a whole map of weights, so this bounds the memory and the work.
const MAX_BIOMES: usize = 64;
const MAX_RULES: usize = 64;

/// Gives each sample a weight for each biome. [`ClassifierParams`] builds it.
///
/// Biomes are numbered from 0. Their weights lie from 0 to 1, sum to 1, and are continuous across
/// every border that has a blend. See the [crate's example](crate).
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    scheme: Scheme,
    rules: Vec<Rule>,
    borders: [Border; FACTORS],
    biomes: usize,
}

/// What gives the weights before any rule.
#[derive(Clone, Debug, PartialEq)]
enum Scheme {
    Table(Table),
    Koppen,
}

impl Scheme {
    fn factors(&self) -> &[Factor] {
        match self {
            Self::Table(table) => &table.axes,
            Self::Koppen => &koppen::FACTORS,
        }
    }

    fn highest_biome(&self) -> usize {
        match self {
            Self::Table(table) => table.biomes().max().unwrap_or(0),
            Self::Koppen => Koppen::ALL.len() - 1,
        }
    }
}

/// The settings of a [`Classifier`]: a table of rows, Whittaker's diagram or Köppen's classes, and then any rules.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ClassifierParams {
    /// What takes the place of the rows, and its name in errors.
    ready_made: Option<(Scheme, &'static str)>,
    rows: Vec<Row>,
    heights: [f32; 2],
    rules: Vec<Rule>,
    borders: [Border; FACTORS],
}

impl Default for ClassifierParams {
    fn default() -> Self {
        let borders = Default::default();
        Self { ready_made: None, rows: Vec::new(), heights: [0.0, 1.0], rules: Vec::new(), borders }
    }
}

impl ClassifierParams {
    /// Classifies by temperature and precipitation, into the biomes of [`Whittaker`], with no rows.
    pub fn whittaker() -> Self {
        let scheme = Scheme::Table(Whittaker::table());
        Self { ready_made: Some((scheme, "Whittaker's diagram")), ..Self::default() }
    }

    /// Classifies into the climates of [`Koppen`], with no rows. It reads [`Factor::Summer`], [`Factor::Winter`],
    /// [`Factor::Precipitation`] and [`Factor::SummerRain`], which [`Seasons`](crate::Seasons) gives.
    pub fn koppen() -> Self {
        Self { ready_made: Some((Scheme::Koppen, "Köppen's classes")), ..Self::default() }
    }

    /// Adds a row. The last row whose `height` and `moisture` are both reached wins. Give them in
    /// order of height and then moisture. Several may name one biome.
    ///
    /// Ground below the first row counts as at its height, and what reaches no row goes to the first.
    pub fn row(mut self, biome: usize, height: f32, moisture: f32) -> Self {
        self.rows.push(Row { biome, start: [height, moisture] });
        self
    }

    /// The heights that can occur, 0 to 1 by default. It serves only to find rows that are never reached.
    pub fn heights(self, lowest: f32, highest: f32) -> Self {
        Self { heights: [lowest, highest], ..self }
    }

    /// Adds a rule.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// The width of the band, centred on each border that `factor` draws, across which one biome
    /// gives way to the next. The default is 0: a sharp border.
    pub fn blend(mut self, factor: Factor, width: f32) -> Self {
        self.borders[factor as usize].blend = width;
        self
    }

    /// How much of the conditions' [noise](Conditions::with_noise) is added to `factor`, which frays
    /// its borders. The default is 0.
    pub fn roughness(mut self, factor: Factor, amount: f32) -> Self {
        self.borders[factor as usize].roughness = amount;
        self
    }

    /// The classifier.
    ///
    /// # Errors
    ///
    /// If there are no rows, a row is out of order or never reached, a rule can never hold, a number is
    /// not within ±1e15, a blend is negative, or there are over 64 biomes or rules.
    pub fn build(self) -> Result<Classifier, Error> {
        let [lowest, highest] = self.heights;
        Error::check(
            "heights",
            highest,
            Error::check("heights", lowest, -MAX_VALUE..=MAX_VALUE)?..=MAX_VALUE,
        )?;
        let scheme = match self.ready_made {
            None => Scheme::Table(Table::of_rows(&self.rows, self.heights)?),
            Some((scheme, _)) if self.rows.is_empty() => scheme,
            Some((_, name)) => {
                return Err(Error::invalid("rows", "given", format_args!("none, with {name}")));
            }
        };
        for (factor, border) in Factor::ALL.iter().zip(self.borders) {
            Error::check(&format!("blend.{}", factor.name()), border.blend, 0.0..=MAX_VALUE)?;
            Error::check(
                &format!("roughness.{}", factor.name()),
                border.roughness,
                -MAX_VALUE..=MAX_VALUE,
            )?;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            check_rule(rule).map_err(|error| error.within(&format!("rules.{index}")))?;
        }
        let named =
            self.rows.iter().map(|row| row.biome).chain(self.rules.iter().map(|rule| rule.biome));
        let biomes = named.fold(scheme.highest_biome(), usize::max).saturating_add(1);
        for (name, count, most) in
            [("biomes", biomes, MAX_BIOMES), ("rules", self.rules.len(), MAX_RULES)]
        {
            if count > most {
                let allowed = format_args!("at most {most}");
                return Err(Error::new(
                    ErrorKind::Limit,
                    name,
                    format_args!("{count} long"),
                    allowed,
                ));
            }
        }
        Ok(Classifier { scheme, rules: self.rules, borders: self.borders, biomes })
    }
}

fn check_rule(rule: &Rule) -> Result<(), Error> {
    if rule.limits.is_empty() {
        return Err(Error::new(
            ErrorKind::Missing,
            "above",
            "missing",
            "a condition: `above`, `below` or both",
        ));
    }
    for limit in &rule.limits {
        let name =
            format!("{}.{}", if limit.above { "above" } else { "below" }, limit.factor.name());
        let most =
            if limit.factor == Factor::Slope { core::f32::consts::FRAC_PI_2 } else { MAX_VALUE };
        Error::check(&name, limit.value, -most..=most)?;
        let mut floors =
            rule.limits.iter().filter(|other| other.above && other.factor == limit.factor);
        if !limit.above && floors.any(|floor| floor.value >= limit.value) {
            return Err(Error::invalid(
                &name,
                limit.value,
                "more than `above`, or the rule never holds",
            ));
        }
    }
    Ok(())
}

impl Classifier {
    /// The number of biomes: one more than the highest that was named.
    pub fn biomes(&self) -> usize {
        self.biomes
    }

    /// Whether any border depends on `factor`. Those that none does need not be computed.
    pub fn uses(&self, factor: Factor) -> bool {
        let mut limits = self.rules.iter().flat_map(|rule| &rule.limits);
        self.scheme.factors().contains(&factor) || limits.any(|limit| limit.factor == factor)
    }

    /// Fills `weights` with a map for each biome, one after another. It does not allocate.
    ///
    /// # Errors
    ///
    /// If a factor that it [uses](Classifier::uses) is missing, or the slices' lengths do not agree.
    pub fn weigh(&self, conditions: &Conditions<'_>, weights: &mut [f32]) -> Result<(), Error> {
        for &factor in Factor::ALL.iter().filter(|&&factor| self.uses(factor)) {
            conditions.require(factor)?;
        }
        let len = conditions.of(self.scheme.factors()[0]).len();
        conditions.check_len(len)?;
        check_weights(weights, self.biomes, len)?;
        vectorised(
            #[inline(always)]
            || {
                for start in (0..len).step_by(RUN) {
                    self.weigh_run(
                        conditions,
                        start..len.min(start + RUN),
                        &mut weights[start..],
                        len,
                    );
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn weigh_run(
        &self,
        conditions: &Conditions<'_>,
        run: Range<usize>,
        weights: &mut [f32],
        stride: usize,
    ) {
        let len = run.len();
        weights.chunks_mut(stride).for_each(|map| map[..len].fill(0.0));
        let mut runs = [[0.0; RUN]; 4];
        for (&factor, values) in self.scheme.factors().iter().zip(&mut runs) {
            self.roughen(conditions, factor, run.start, &mut values[..len]);
        }
        let [first, second, third, fourth] = runs.each_mut().map(|values| &mut values[..len]);
        let border = |factor: Factor| self.borders[factor as usize];
        match &self.scheme {
            Scheme::Table(table) => {
                table.weigh([first, second], table.axes.map(border), weights, stride);
            }
            Scheme::Koppen => {
                let borders = koppen::FACTORS.map(border);
                koppen::weigh([first, second, third, fourth], borders, weights, stride);
            }
        }

        let (shares, values) = (first, second);
        for rule in &self.rules {
            shares.fill(1.0);
            for limit in &rule.limits {
                self.roughen(conditions, limit.factor, run.start, values);
                let border = self.borders[limit.factor as usize];
                for (share, value) in shares.iter_mut().zip(&*values) {
                    let far_share = border.far_share(value - limit.value);
                    *share *= if limit.above { far_share } else { 1.0 - far_share };
                }
            }
            if !any(shares) {
                continue;
            }
            for (biome, map) in weights.chunks_mut(stride).enumerate() {
                let target = f32::from(biome == rule.biome);
                for (weight, share) in map.iter_mut().zip(&*shares) {
                    *weight = *weight * (1.0 - share) + target * share;
                }
            }
        }
    }

    /// The values of `factor` from sample `start` on, with their noise added.
    #[inline(always)]
    fn roughen(&self, conditions: &Conditions<'_>, factor: Factor, start: usize, out: &mut [f32]) {
        out.copy_from_slice(&conditions.of(factor)[start..][..out.len()]);
        let roughness = self.borders[factor as usize].roughness;
        if let Some(noise) = conditions.noise.filter(|_| roughness != 0.0) {
            for (value, noise) in out.iter_mut().zip(&noise[start..]) {
                *value += noise * roughness;
            }
        }
    }
}

pub(crate) fn check_weights(weights: &[f32], biomes: usize, len: usize) -> Result<(), Error> {
    if len.checked_mul(biomes) == Some(weights.len()) {
        return Ok(());
    }
    let allowed = format_args!("{biomes} biomes times {len} samples");
    Err(Error::invalid("weights", format_args!("{} long", weights.len()), allowed))
}
