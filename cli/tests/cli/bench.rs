use framewright::Report;
use serde_json::Value;

use crate::support::*;

const SMALL: &str = "bench -e heat-vision -e invert.frag -e heat-vision --size 96x64 --frames 3 --validate";

#[test]
fn the_json_is_a_report_with_the_figures_of_both_back_ends() {
    let text = Folder::new().run(&format!("{SMALL} --format rgba16f --json"));
    let report: Report = serde_json::from_str(&text).unwrap();
    assert_eq!((report.version, report.passes_declared, report.passes_run), (1, 5, 3));

    let json: Value = serde_json::from_str(&text).unwrap();
    for (index, name) in ["vulkan", "gl"].into_iter().enumerate() {
        let results = &json["bench"]["backends"][index];
        assert_eq!(results["backend"], name);
        for (run, time) in
            [("as_written", "cpu_ms"), ("optimized", "wall_ms"), ("optimized", "gpu_ms"), ("copy", "gpu_ms")]
        {
            assert!(results[run][time].as_f64().unwrap() > 0.0, "{name} {run} {time}");
        }
        let bytes = |run: &str| results[run]["report"]["bytes_allocated"].as_u64().unwrap();
        assert!(bytes("optimized") < bytes("as_written"));
    }
}

#[test]
fn the_table_has_both_back_ends_unless_one_is_named() {
    let folder = Folder::new();
    assert_eq!(folder.run(SMALL).matches("as written").count(), 2);
    let table = folder.run(&format!("{SMALL} --backend gl"));
    assert!(table.contains("OpenGL") && table.contains("Compute copy") && !table.contains("Vulkan"), "{table}");
    assert_fails(without_drivers(&mut folder.command(SMALL)), 1, "cannot start OpenGL");
}
