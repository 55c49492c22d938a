//! Prints the times of one kind of work, and their ratios, as Markdown.

use std::time::Duration;

use super::entry::Role;

/// The times of all contenders, for frames of several lengths.
#[derive(Default)]
pub struct Table {
    /// Each contender's name and role.
    pub rows: Vec<(String, Role)>,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub passes: usize,
    pub times: Vec<Duration>,
}

impl Table {
    pub fn print(&self, title: &str) {
        let heads: String = self.columns.iter().map(|column| format!(" {} |", column.passes)).collect();
        println!("\n| {title}: µs a frame |{heads}\n|---|{}", "---:|".repeat(self.columns.len()));
        for (index, (name, _)) in self.rows.iter().enumerate() {
            let cell = |column: &Column| format!(" {:.1} |", column.times[index].as_secs_f64() * 1e6);
            println!("| {name} |{}", self.columns.iter().map(cell).collect::<String>());
        }
        self.print_ratios(Role::Cached, "the fastest by hand", &[Role::ByHand]);
        self.print_ratios(Role::Cached, "the fastest declaring peer", &[Role::Peer, Role::RebuiltPeer]);
        self.print_ratios(Role::NewPlan, "the rebuilt peer", &[Role::RebuiltPeer]);
    }

    fn print_ratios(&self, role: Role, bar_name: &str, bar_roles: &[Role]) {
        for (index, (name, _)) in self.rows.iter().enumerate().filter(|(_, row)| row.1 == role) {
            let cell = |column: &Column| {
                let rivals = self.rows.iter().zip(&column.times).filter(|((_, role), _)| bar_roles.contains(role));
                let bar = rivals.map(|(_, time)| *time).min()?;
                Some(format!(" {:.2}x |", column.times[index].div_duration_f64(bar)))
            };
            if let Some(cells) = self.columns.iter().map(cell).collect::<Option<String>>() {
                println!("| {name}, over {bar_name} |{cells}");
            }
        }
    }
}
