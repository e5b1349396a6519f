use crate::edits::any_stroke;
use crate::ground::{RADIUS, globe, hills, on_globe, round_hills, values};
use cuesta_earthworks::noise::{Batch, NoiseFn, Seed, constant, from_fn};
use cuesta_earthworks::{Datum, Edits, Stroke};

/// Files of version 1, as they were written. Every later release must open them, so never change one.
const PLANE: &[u8] = include_bytes!("../stored/v1/plane.edits");
const SPHERE: &[u8] = include_bytes!("../stored/v1/sphere.edits");
const STROKE: &[u8] = include_bytes!("../stored/v1/flatten.stroke");

/// The edits in the stored files, where `at` gives a point so many metres along a line.
fn stored<const D: usize>(datum: Datum<D>, at: impl Fn(f64) -> [f64; D]) -> Edits<D> {
    let ground = from_fn(|point: [f64; D]| (point[0] / 8.0) as f32);
    let strokes = [
        Stroke::flatten(at(0.0), 10.0, 112.0),
        Stroke::lower(at(0.0), 4.0, 2.5),
        Stroke::smooth(at(11.0), 5.0).strength(0.7),
        Stroke::paint(at(0.0), 6.0, 200),
        Stroke::paint(at(6.0), 3.0, 1).hardness(0.2),
        Stroke::fell(at(20.0), 0xFEED_0000_0000_BEEF),
    ];
    let mut edits = Edits::new(datum, 1.0).unwrap();
    assert_eq!(
        ["grass", "löss", "grass"].map(|name| edits.material_named(name).unwrap()),
        [0, 1, 0]
    );
    for stroke in strokes {
        edits.apply(&stroke, &ground).unwrap();
    }
    edits
}

fn check_stored<const D: usize>(datum: Datum<D>, bytes: &[u8], at: impl Fn(f64) -> [f64; D]) {
    let (edits, centre, mut share) = (Edits::from_bytes(datum, bytes).unwrap(), at(0.0), [0.0]);
    assert_eq!(edits.over(constant(-30.0)).sample(centre), 109.5);
    edits.fill_paint(200, Batch::points(&[centre]), &mut share);
    assert!(share == [1.0] && edits.is_felled(0xFEED_0000_0000_BEEF));
    assert_eq!(edits.material_names(), ["grass", "löss"]);
    // Players on different releases must still agree on what strokes do.
    assert!(stored(datum, at).changes_since(&edits).is_empty());
}

#[test]
fn stored_files_open_and_the_same_strokes_still_make_them() {
    check_stored(Datum::PLANE, PLANE, |x| [x - 3.0, 5.0]);
    check_stored(globe(), SPHERE, |x| on_globe([RADIUS + x, RADIUS - x, 100.0]));
    let flatten = Stroke::flatten([1200.5, -800.0], 40.0, 112.0).strength(0.75).hardness(0.25);
    assert_eq!(Stroke::from_bytes(STROKE).unwrap(), flatten);
}

#[test]
fn a_player_who_is_sent_the_strokes_gets_the_same_bytes() {
    let (mut ours, mut stream) = (Edits::new(globe(), 0.5).unwrap(), Seed::new(6).stream());
    let mut theirs = ours.clone();
    for _ in 0..60 {
        let stroke = any_stroke(&mut stream, on_globe([1.0, 0.0, -1.0])).strength(0.9);
        ours.apply(&stroke, &round_hills()).unwrap();
        theirs.apply(&Stroke::from_bytes(&stroke.to_bytes()).unwrap(), &round_hills()).unwrap();
    }
    assert_eq!(ours.to_bytes(), theirs.to_bytes());
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let open = |bytes: &[u8]| Edits::from_bytes(Datum::PLANE, bytes);
    for len in 0..PLANE.len() {
        assert_eq!(open(&PLANE[..len]).unwrap_err().value(), "cut short");
    }
    for bit in 0..8 * PLANE.len() {
        let mut bytes = PLANE.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(open(&bytes).is_err());
    }
    assert!((0..STROKE.len()).all(|len| Stroke::<2>::from_bytes(&STROKE[..len]).is_err()));
}

#[test]
fn errors_say_what_is_wrong_with_a_file() {
    let fault =
        |bytes: &[u8]| Edits::from_bytes(Datum::PLANE, bytes).unwrap_err().value().to_owned();
    assert_eq!(fault(STROKE), "something else");
    assert_eq!(fault(SPHERE), "for another kind of datum");
    assert_eq!(fault(&[b"CUED\x02", &PLANE[5..]].concat()), "of version 2");
    assert_eq!(fault(&[PLANE, &[0]].concat()), "corrupt, with bytes after its end");
    assert_eq!(
        Edits::from_bytes(Datum::sphere(9000.0).unwrap(), SPHERE).unwrap_err().name(),
        "edits.radius"
    );
    let sent = Stroke::raise([0.0; 2], 1.0, f32::NAN).to_bytes();
    assert_eq!(Stroke::<2>::from_bytes(&sent).unwrap_err().name(), "metres");
}

/// Copies of `bytes` with a few bytes of the body changed, and the checksum made right again.
fn mutants(bytes: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = Seed::new(8).stream();
    (0..count).map(move |_| {
        let mut mutant = bytes[..bytes.len() - 4].to_vec();
        for _ in 0..=stream.next_u64() % 3 {
            let [place, kind, byte] = [(); 3].map(|()| stream.next_u64() as u32 as usize);
            // Half of the changes go to the header and the first keys.
            let at = 8 + place % if kind & 8 == 0 { 36 } else { mutant.len() - 8 };
            match kind % 4 {
                0 => mutant[at] = byte as u8,
                1 => mutant[at] ^= 1 << (byte % 8),
                2 => mutant[at..].iter_mut().take(byte % 20).for_each(|byte| *byte = 0xFF),
                _ => mutant[at..].rotate_left(1),
            }
        }
        let step = |crc: u32, _| if crc & 1 == 1 { (crc >> 1) ^ 0xEDB8_8320 } else { crc >> 1 };
        let crc = !mutant.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
        [mutant, crc.to_le_bytes().into()].concat()
    })
}

fn fuzz<const D: usize>(datum: Datum<D>, bytes: &[u8], ground: &impl NoiseFn<D>) {
    let mut opened = 0;
    for mut edits in
        mutants(bytes, 3000).filter_map(|mutant| Edits::from_bytes(datum, &mutant).ok())
    {
        opened += 1;
        assert!(
            Edits::from_bytes(datum, &edits.to_bytes()).unwrap().changes_since(&edits).is_empty()
        );
        let changes = edits.changes_since(&Edits::new(datum, 1.0).unwrap());
        let points: Vec<_> = changes.iter().map(|change| change.centre()).collect();
        let heights = values(&edits.over(ground), Batch::points(&points).with_footprint(3.0));
        assert!(heights.iter().all(|height| height.is_finite()));
        // A stroke may be refused there, but must not panic.
        drop(edits.apply(&Stroke::smooth(points[0], 3.0 * edits.spacing()), ground));
    }
    assert!((100..2900).contains(&opened), "{opened}");
}

#[test]
fn a_changed_file_with_a_right_checksum_is_refused_or_sound() {
    fuzz(Datum::PLANE, PLANE, &hills());
    fuzz(globe(), SPHERE, &round_hills());
    let mut edits = Edits::new(Datum::PLANE, 8.0).unwrap();
    let strokes = mutants(STROKE, 3000).filter_map(|mutant| Stroke::from_bytes(&mutant).ok());
    let made = strokes.filter(|stroke| edits.apply(stroke, &hills()).is_ok()).count();
    assert!(made > 100 && Edits::from_bytes(Datum::PLANE, &edits.to_bytes()).is_ok());
}
