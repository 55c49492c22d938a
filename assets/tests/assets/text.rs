use std::io::ErrorKind;

use framewright_assets::read_text;

#[test]
fn text_reads_alike_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    let clean = "caf\u{e9}\n\tend\n";
    for line_end in ["\n", "\r\n", "\r"] {
        let text = clean.replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.into_bytes(), marked.into_bytes(), little_endian, big_endian] {
            std::fs::write(&path, &bytes).unwrap();
            assert_eq!(read_text(&path, 64).unwrap(), clean, "{bytes:?}");
        }
    }
}

#[test]
fn a_file_past_its_limit_and_a_folder_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    std::fs::write(&path, "12345").unwrap();
    assert_eq!(read_text(&path, 5).unwrap(), "12345");
    assert_eq!(read_text(&path, 4).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert!(read_text(folder.path(), 5).unwrap_err().to_string().contains("not a regular file"));
}
