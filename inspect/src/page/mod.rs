//! The HTML page. Its scripts draw it from the JSON, and put names only into text nodes.

pub(crate) fn fill(json: &str) -> String {
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        // In JSON a `<` can stand only within a string. Without it, no name can end the element.
        data = json.replace('<', "\\u003c"),
        script = concat!(
            include_str!("model.js"),
            include_str!("layout.js"),
            include_str!("graph.js"),
            include_str!("memory.js"),
            include_str!("tables.js"),
            include_str!("details.js"),
            include_str!("main.js"),
        ),
    )
}
