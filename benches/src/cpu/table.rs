//! Prints the times of one kind of work, and their ratios, as Markdown.

use std::time::Duration;

use super::{Entry, Role, Work};

/// The times of all entries at one length of chain.
pub(super) struct Column {
    pub passes: usize,
    pub times: Vec<Duration>,
}

pub(super) fn print(work: Work, entries: &[Entry], columns: &[Column]) {
    let heads: String = columns.iter().map(|column| format!(" {} |", column.passes)).collect();
    println!("\n| {work:?}: µs a frame |{heads}\n|---|{}", "---:|".repeat(columns.len()));
    for (index, entry) in entries.iter().enumerate() {
        let cell = |column: &Column| format!(" {:.1} |", column.times[index].as_secs_f64() * 1e6);
        println!("| {} |{}", entry.name, columns.iter().map(cell).collect::<String>());
    }
    print_ratios(entries, columns, Role::Cached, "the fastest by hand", &[Role::ByHand]);
    print_ratios(entries, columns, Role::Cached, "the fastest declaring peer", &[Role::Peer, Role::RebuiltPeer]);
    print_ratios(entries, columns, Role::NewPlan, "the rebuilt peer", &[Role::RebuiltPeer]);
}

fn print_ratios(entries: &[Entry], columns: &[Column], role: Role, bar_name: &str, bar_roles: &[Role]) {
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.role == role) {
        let cell = |column: &Column| {
            let rivals = entries.iter().zip(&column.times).filter(|(rival, _)| bar_roles.contains(&rival.role));
            let bar = rivals.map(|(_, time)| *time).min()?;
            Some(format!(" {:.2}x |", column.times[index].div_duration_f64(bar)))
        };
        if let Some(cells) = columns.iter().map(cell).collect::<Option<String>>() {
            println!("| {}, over {bar_name} |{cells}", entry.name);
        }
    }
}
