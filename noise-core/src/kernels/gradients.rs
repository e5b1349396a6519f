//! The directions that Perlin and simplex noise put at lattice points.
//!
//! Each dimension has sixteen unit vectors: eight lines, both ways. Sixteen fit one AVX-512
//! register, and eight with a sign fit one of AVX2. The lines are spread as evenly as eight can be
//! with an isotropic covariance, which is what the noise's spectrum depends on. They do not follow
//! the axes, which would leave the noise zero along lattice edges.

use crate::lanes::{Lanes, Table};

const LINES_2: [[f32; 2]; 8] = [
    [0.98079, 0.19509],
    [0.83147, 0.55557],
    [0.55557, 0.83147],
    [0.19509, 0.98079],
    [-0.19509, 0.98079],
    [-0.55557, 0.83147],
    [-0.83147, 0.55557],
    [-0.98079, 0.19509],
];

/// These also keep clear of the cube's diagonals. That lowers the worst case, so that ordinary
/// values fill more of the range.
const LINES_3: [[f32; 3]; 8] = [
    [0.79056, 0.60727, 0.07896],
    [-0.90058, 0.05035, 0.43177],
    [-0.32087, -0.24388, 0.91518],
    [-0.07817, -0.42659, -0.90106],
    [0.75285, -0.04560, 0.65661],
    [-0.01064, -0.85030, 0.52619],
    [0.03074, -0.94409, -0.32826],
    [0.74393, -0.66141, 0.09543],
];

const LINES_4: [[f32; 4]; 8] = [
    [-0.46799, -0.24942, 0.59786, -0.60112],
    [0.44572, -0.44640, -0.72208, -0.28401],
    [0.88177, -0.19540, 0.30223, -0.30488],
    [0.19543, -0.88169, 0.30484, -0.30249],
    [0.50447, 0.50275, 0.49837, 0.49434],
    [0.44383, -0.44399, 0.28242, 0.72535],
    [0.24964, 0.46832, 0.59973, -0.59890],
    [-0.50291, -0.50384, 0.49896, 0.49422],
];

/// One table for each component of the gradients, multiplied by `scale`.
pub(super) const fn tables<const D: usize>(scale: f32) -> [Table; D] {
    let lines = match D {
        2 => LINES_2.as_flattened(),
        3 => LINES_3.as_flattened(),
        4 => LINES_4.as_flattened(),
        _ => panic!("gradient noise has 2, 3 or 4 dimensions"),
    };
    let mut tables = [Table::mirrored([0.0; 8]); D];
    let mut a = 0;
    while a < D {
        let mut half = [0.0; 8];
        let mut line = 0;
        while line < 8 {
            half[line] = lines[line * D + a] * scale;
            line += 1;
        }
        tables[a] = Table::mirrored(half);
        a += 1;
    }
    tables
}

/// The gradient that `hash` names.
#[inline(always)]
pub(super) fn pick<L: Lanes, const D: usize>(
    l: L,
    tables: &[Table; D],
    hash: L::Word,
) -> [L::Float; D] {
    let mut gradient = [l.float(0.0); D];
    for a in 0..D {
        gradient[a] = l.lookup(&tables[a], hash);
    }
    gradient
}
