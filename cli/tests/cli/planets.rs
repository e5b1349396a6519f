use crate::Folder;
use cuesta::noise::direction_at;
use glam::DVec3;
use std::collections::BTreeSet;

#[test]
fn a_planets_mesh_is_closed_and_finest_under_the_camera() {
    let folder = Folder::new();
    // The first looks down on a corner of the cube.
    for (name, [latitude, longitude], finest) in
        [("planet", [35.264_389_7_f64, -45.0], 0.6), ("asteroid", [-90.0, 0.0], 0.5)]
    {
        folder.ok(&format!("bake {name} --out {name} --size 9 --set lod.cells=4 --for gltf --camera {latitude},{longitude},2 --set terrain.sea_level=-6000"));
        let file = gltf::Gltf::open(folder.path(&format!("{name}/terrain.glb"))).unwrap();
        let terrain = file.meshes().next().unwrap().primitives().next().unwrap();
        let reader = terrain.reader(|_| file.blob.as_deref());
        let vertices: Vec<_> = reader
            .read_positions()
            .unwrap()
            .map(|position| DVec3::from(position.map(f64::from)))
            .collect();
        let indices: Vec<_> =
            reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();

        let mut edges = BTreeSet::new();
        for &[a, b, c] in indices.as_chunks().0 {
            assert!([(a, b), (b, c), (c, a)].into_iter().all(|edge| edges.insert(edge)));
        }
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
        assert_eq!(vertices.len() + indices.len() / 3 - edges.len() / 2, 2);

        let origin = DVec3::from(
            file.default_scene()
                .unwrap()
                .nodes()
                .next()
                .unwrap()
                .transform()
                .decomposed()
                .0
                .map(f64::from),
        );
        assert!(
            origin
                .normalize()
                .distance(direction_at(latitude.to_radians(), f64::to_radians(longitude)).into())
                < 1e-6
        );
        let under: Vec<_> =
            edges.iter().filter(|&&(from, _)| vertices[from].length() < 1.5).collect();
        let run = |&&(from, to): &&(usize, usize)| {
            (vertices[to] - vertices[from]).reject_from(origin).length()
        };
        assert!(under.len() > 20 && under.iter().all(|edge| run(edge) < 1.7 * finest), "{name}");
        let outward = |&[a, b, c]: &[usize; 3]| {
            (vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]).dot(origin + vertices[a])
                > 0.0
        };
        assert!(indices.as_chunks().0.iter().all(outward));
        assert!(
            folder
                .instances(name)
                .iter()
                .all(|plant| origin.distance(plant.position.into()) < 1200.0)
        );
    }
    assert!(!folder.instances("asteroid").is_empty());
}

#[test]
fn a_planets_maps_wrap_round_and_its_preview_is_a_globe() {
    let folder = Folder::new();
    folder.ok("bake planet --out whole --size 129x65 --maps height,preview,normal");
    let (heights, globe) = (folder.heights("whole"), folder.picture("whole/preview.png"));
    assert!(heights.rows().all(|row| (row[0] - row[128]).abs() < 0.01));
    assert!([0, 64].iter().all(|&pole| {
        heights.row(pole).iter().all(|height| (height - heights[[0, pole]]).abs() < 0.01)
    }));
    assert!(globe.size() == [65, 65] && globe[[2, 2]] == [0; 3] && globe[[32, 32]] != [0; 3]);
    assert!(
        folder.manifest("whole")["radius"] == 6_371_000.0
            && !folder.path("whole/instances.csv").exists()
    );

    folder.ok("bake planet --out close --size 40x30 --spacing 0.5");
    assert_eq!(
        (folder.heights("close")[[20, 15]], folder.picture("close/preview.png").size()),
        (heights[[64, 32]], [40, 30])
    );
    for size in ["1", "2", "3x1"] {
        folder.ok(&format!("bake asteroid --out tiny --size {size} --maps preview,slope"));
    }
}

#[test]
fn a_camera_is_checked_and_may_be_underground() {
    let folder = Folder::new();
    for camera in ["nan,0,0", "91,0,0", "1,2", "north"] {
        folder.fails(&format!("bake planet --out out --camera {camera}"), 2, "expected");
    }
    folder.fails("bake forest --out out --camera 0,0,0", 1, "no [planet]");
    folder
        .ok("bake asteroid --out out --size 3 --set lod.cells=2 --for gltf --camera -10,20,-1000");
    folder.fails("bake asteroid --out out --maps vegetation", 1, "too many plants");

    folder.ok("bake asteroid --out first --size 17 --set lod.cells=4 --camera 50,120,2");
    folder.ok("bake first/manifest.json --out again");
    assert!(folder.contents("first") == folder.contents("again"));
}
