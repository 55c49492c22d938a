use framewright_samples::scene::{Mesh, Shape};
use glam::Vec3;

#[test]
fn normals_and_tangents_follow_the_winding_and_the_uvs() {
    for shape in Shape::ALL {
        let mut mesh = Mesh::default();
        mesh.add(shape);
        let mut volume = 0.0;
        for corners in mesh.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[corners[corner] as usize]);
            let (ab, ac) = (b.position - a.position, c.position - a.position);
            let (face, tangent) = (ab.cross(ac), Vec3::from_slice(&a.tangent));
            volume += a.position.dot(face);
            assert!(a.normal.is_normalized() && tangent.is_normalized(), "{shape:?}");
            assert!(a.normal.dot(tangent).abs() < 1e-3, "{shape:?}");
            // Half of the triangles at a pole have no area.
            if face.length() > 1e-6 {
                let along_u = ab * (c.uv.y - a.uv.y) - ac * (b.uv.y - a.uv.y);
                assert!(face.normalize().dot(a.normal) > 0.7, "{shape:?}");
                assert!(along_u.normalize().dot(tangent) > 0.7, "{shape:?}");
            }
        }
        assert!(shape == Shape::Plane || volume > 0.0, "{shape:?} is inside out");
    }
}
