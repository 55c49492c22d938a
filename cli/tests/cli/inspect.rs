use serde_json::Value;

use crate::support::*;

#[test]
fn the_json_has_the_plan_the_times_and_what_each_pass_drew() {
    let folder = Folder::new();
    for back_end in BACK_ENDS {
        folder.run(&format!("inspect in.png -e invert.frag -e gaussian-blur -o frame.JSON {back_end}"));
        let json: Value = serde_json::from_slice(&folder.read("frame.JSON")).unwrap();
        assert_eq!((&json["version"], &json["passes_declared"]), (&1.into(), &2.into()));
        assert!(json["gpu_ms"].as_f64().unwrap() > 0.0 && json["passes"][0]["gpu_ms"].is_number());
        let name = |picture: &Value| json["resources"][picture["resource"].as_u64().unwrap() as usize]["name"].clone();
        let names: Vec<_> = json["thumbnails"].as_array().unwrap().iter().map(name).collect();
        assert_eq!(names, ["input", "invert", "output"]);
    }
}

#[test]
fn the_outputs_extension_chooses_its_form_and_no_input_is_needed() {
    let folder = Folder::new();
    for (name, start) in [("frame.html", "<!DOCTYPE html>"), ("frame.dot", "digraph")] {
        folder.run(&format!("inspect -e invert.frag -o {name} --backend gl"));
        let text = String::from_utf8(folder.read(name)).unwrap();
        assert!(text.starts_with(start) && text.contains("invert"));
    }
    assert_fails(without_drivers(&mut folder.command("inspect -o frame.png")), 1, ".html, .json or .dot");
    assert_fails(without_drivers(&mut folder.command("inspect gone.png -o frame.dot")), 1, "gone.png");
}
