use std::fs;

use framewright_assets::Folders;

#[test]
fn the_first_folder_and_the_exact_spelling_win() {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    fs::create_dir_all(path("first/inner")).unwrap();
    fs::create_dir(path("second")).unwrap();
    for file in
        ["first/a.png", "first/.hidden", "first/inner/c.png", "first/Noise.png", "second/a.png", "second/noise.png"]
    {
        fs::write(path(file), "").unwrap();
    }
    let mut folders = Folders::new();
    assert_eq!(folders.add(path("first")).unwrap(), [path("first/Noise.png"), path("first/a.png")]);
    assert_eq!(folders.add(path("second")).unwrap(), [path("second/noise.png")]);
    assert!(folders.add(path("third")).unwrap_err().to_string().contains("third"));
    assert_eq!(folders.paths(), [path("first"), path("second")]);

    for (name, found) in [
        ("a.png", Some("first/a.png")),
        ("noise.png", Some("second/noise.png")),
        ("NOISE.PNG", Some("first/Noise.png")),
        ("inner\\c.png", Some("first/inner/c.png")),
        ("c.png", None),
        (".hidden", None),
    ] {
        assert_eq!(folders.find(name), found.map(path), "{name}");
    }
}
