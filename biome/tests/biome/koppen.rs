use crate::{largest_step, seeded, weights};
use cuesta_biome::{Classifier, ClassifierParams, ClimateParams, Factor, Koppen, Rule, Seasons};
use proptest::prelude::*;
use std::collections::BTreeSet;

fn weigh(classifier: &Classifier, places: &[Seasons]) -> Vec<Vec<f32>> {
    let of = |factor: fn(&Seasons) -> f32| places.iter().map(factor).collect::<Vec<_>>();
    let factors: [(Factor, &[f32]); 4] = [
        (Factor::Summer, &of(Seasons::summer)),
        (Factor::Winter, &of(Seasons::winter)),
        (Factor::Precipitation, &of(Seasons::precipitation)),
        (Factor::SummerRain, &of(Seasons::summer_rain)),
    ];
    weights(classifier, &factors)
}

fn soft() -> ClassifierParams {
    ClassifierParams::koppen()
        .blend(Factor::Summer, 3.0)
        .blend(Factor::Winter, 4.0)
        .blend(Factor::Precipitation, 200.0)
        .blend(Factor::SummerRain, 0.1)
}

#[test]
fn towns_get_the_classes_that_they_are_known_for() {
    // Rough normals: January and July, and the rain from October to March and from April to September.
    for (town, temperatures, rain, class) in [
        ("Singapore", [26.5, 28.0], [1230.0, 970.0], "Af"),
        ("Miami", [20.0, 29.0], [470.0, 1100.0], "Am"),
        ("Darwin", [28.5, 25.0], [1560.0, 140.0], "Aw"),
        ("Cairo", [14.0, 28.0], [22.0, 3.0], "BWh"),
        ("Kashgar", [-5.0, 26.0], [22.0, 43.0], "BWk"),
        ("Niamey", [24.0, 29.0], [15.0, 525.0], "BSh"),
        ("Ulaanbaatar", [-22.0, 18.0], [25.0, 210.0], "BSk"),
        ("Athens", [10.0, 28.0], [320.0, 80.0], "Csa"),
        ("Seattle", [5.0, 19.0], [730.0, 240.0], "Csb"),
        ("Hong Kong", [16.0, 29.0], [350.0, 1850.0], "Cwa"),
        ("Johannesburg", [20.0, 10.5], [600.0, 120.0], "Cwb"),
        ("Buenos Aires", [25.0, 11.0], [710.0, 490.0], "Cfa"),
        ("London", [5.0, 18.5], [330.0, 290.0], "Cfb"),
        ("Torshavn", [4.0, 11.0], [820.0, 500.0], "Cfc"),
        ("Beijing", [-3.5, 26.5], [50.0, 510.0], "Dwa"),
        ("Chicago", [-4.5, 23.5], [380.0, 560.0], "Dfa"),
        ("Moscow", [-7.5, 19.0], [290.0, 410.0], "Dfb"),
        ("Yellowknife", [-26.0, 17.0], [120.0, 170.0], "Dfc"),
        ("Verkhoyansk", [-45.0, 16.0], [55.0, 125.0], "Dfd"),
        ("Iqaluit", [-27.0, 8.0], [140.0, 260.0], "ET"),
        ("Vostok", [-32.0, -67.0], [10.0, 12.0], "EF"),
    ] {
        assert_eq!(Seasons::new(temperatures, rain).koppen().name(), class, "{town}");
    }
}

/// Peel's table, written out for a northern year. `lean` is how far the wettest month is above the mean.
fn by_the_table(winter: f64, summer: f64, year: f64, in_summer: f64) -> String {
    let peakedness = if winter >= 18.0 { std::f64::consts::FRAC_PI_2 } else { 1.9 };
    let (mean, lean) = ((summer + winter) / 2.0, peakedness * (2.0 * in_summer - 1.0).abs());
    let (driest, wettest) = (year / 12.0 * (1.0 - lean), year / 12.0 * (1.0 + lean));
    let threshold =
        2.0 * mean + [0.0, 14.0, 28.0][usize::from(in_summer > 0.3) + usize::from(in_summer > 0.7)];
    let warmth =
        |day: u32| mean + (summer - mean) * libm::cos((f64::from(day) / 100.0).to_radians());
    let months_over_10 = (0..18_000).filter(|&day| warmth(day) > 10.0).count() / 1500;
    let pick = |options: &[(bool, &'static str)]| options.iter().find(|o| o.0).map_or("", |o| o.1);
    let letters = if summer < 10.0 {
        ["E", pick(&[(summer > 0.0, "T"), (true, "F")]), ""]
    } else if year < 10.0 * threshold {
        [
            "B",
            pick(&[(year < 5.0 * threshold, "W"), (true, "S")]),
            pick(&[(mean >= 18.0, "h"), (true, "k")]),
        ]
    } else if winter >= 18.0 {
        let monsoon = driest >= 100.0 - year / 25.0 || year > 2500.0;
        ["A", pick(&[(driest >= 60.0, "f"), (monsoon, "m"), (true, "w")]), ""]
    } else {
        let dry_summer = in_summer < 0.5 && driest < 40.0 && driest < wettest / 3.0;
        let dry_winter = in_summer > 0.5 && driest < wettest / 10.0;
        [
            pick(&[(winter > 0.0, "C"), (true, "D")]),
            pick(&[(dry_summer, "s"), (dry_winter, "w"), (true, "f")]),
            pick(&[
                (summer >= 22.0, "a"),
                (months_over_10 >= 4, "b"),
                (winter < -38.0, "d"),
                (true, "c"),
            ]),
        ]
    };
    letters.concat()
}

#[test]
fn sharp_weights_agree_with_the_published_table_in_all_thirty_classes() {
    let (mut places, mut expected) = (Vec::new(), Vec::new());
    for [winter, summer] in [
        [-50, -3],
        [-9, 5],
        [-41, 14],
        [-20, 13],
        [-8, 19],
        [-6, 25],
        [2, 11],
        [5, 19],
        [11, 28],
        [22, 29],
    ] {
        for year in [70.0, 230.0, 410.0, 650.0, 1300.0, 2100.0, 3100.0] {
            for share in [0.1, 0.33, 0.45, 0.66, 0.9] {
                let temperatures = [winter as f32, summer as f32];
                places.push(Seasons::new(temperatures, [year * (1.0 - share), year * share]));
                expected.push(by_the_table(
                    winter.into(),
                    summer.into(),
                    year.into(),
                    share.into(),
                ));
            }
        }
    }
    assert_eq!(BTreeSet::from_iter(&expected).len(), 30);
    let found = weigh(&ClassifierParams::koppen().build().unwrap(), &places);
    for ((place, weights), expected) in places.iter().zip(found).zip(expected) {
        assert_eq!(place.koppen().name(), expected, "{place:?}");
        let wanted = Koppen::ALL.iter().map(|class| f32::from(class.name() == expected));
        assert_eq!(weights, wanted.collect::<Vec<_>>(), "{place:?}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn soft_weights_sum_to_one_and_change_gradually(
        from in (-50_f32..30.0, 0_f32..40.0, 50_f32..2500.0, 0_f32..1.0),
        to in (-50_f32..30.0, 0_f32..40.0, 50_f32..2500.0, 0_f32..1.0),
    ) {
        let between = |step: u16| {
            let mix = |a: f32, b: f32| a + (b - a) * f32::from(step) / 3000.0;
            let (winter, rain, share) = (mix(from.0, to.0), mix(from.2, to.2), mix(from.3, to.3));
            Seasons::new([winter, winter + mix(from.1, to.1)], [rain * (1.0 - share), rain * share])
        };
        let classifier = soft().rule(Rule::new(30).below(Factor::Summer, -5.0)).build()?;
        let found = weigh(&classifier, &(0..3000).map(between).collect::<Vec<_>>());
        for weights in &found {
            prop_assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
            prop_assert!(weights.iter().all(|weight| (0.0..=1.0).contains(weight)));
        }
        prop_assert!(largest_step(&found) < 0.15);
    }
}

#[test]
fn runoff_lies_between_budykos_limits() {
    // At 17 °C all year, Holdridge's potential evaporation is a metre.
    let runoff = |rain: f32| Seasons::new([17.0; 2], [rain / 2.0; 2]).runoff();
    assert_eq!(runoff(0.0), 0.0);
    assert!(runoff(100.0) < 0.001);
    assert!((runoff(20_000.0) - 19.0).abs() < 0.01);
    // Budyko's own curve gives 0.306 where rain and potential evaporation are equal.
    assert!((runoff(1000.0) - 0.306).abs() < 0.02);
    // The frozen half of a year evaporates nothing, so a hot summer counts in full.
    assert!(
        Seasons::new([-20.0, 20.0], [250.0; 2]).runoff()
            < Seasons::new([0.0; 2], [250.0; 2]).runoff()
    );
}

#[test]
fn the_belts_seasons_keep_their_yearly_values_and_swap_across_the_equator() {
    let climate = ClimateParams::default().build().unwrap();
    for degrees in [0_f32, 12.0, 35.0, 60.0] {
        let (belt, north) =
            (climate.at(degrees.to_radians()), climate.seasons(degrees.to_radians()));
        assert!((north.temperature() - belt.temperature(0.0)).abs() < 1e-4);
        assert!(
            (north.precipitation() - belt.precipitation(belt.temperature(0.0), 0.5)).abs() < 0.01
        );
        let ([january, july], south) =
            (north.temperatures(), climate.seasons(-degrees.to_radians()));
        assert_eq!(south.temperatures(), [july, january]);
        assert!((south.summer_rain() - north.summer_rain()).abs() < 1e-6);
    }
    let classes = [0_f32, 12.0, 25.0, 35.0, 45.0, 58.0, 72.0, 88.0]
        .map(|degrees| climate.seasons(degrees.to_radians()).koppen().name());
    assert_eq!(classes, ["Af", "Aw", "BSh", "Csa", "Dfb", "Dfc", "ET", "EF"]);
}
