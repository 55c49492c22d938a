//! Which device a user asked for.

use crate::{Error, ErrorKind};

/// A device's index, or part of its name in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceChoice(String);

impl DeviceChoice {
    /// A number of one or two digits is an index. A longer one is part of a name, as in "4090".
    pub fn new(name_part_or_index: impl Into<String>) -> Self {
        Self(name_part_or_index.into())
    }

    /// Whether it means the device at `index`, which is called `name`.
    pub fn matches(&self, index: usize, name: &str) -> bool {
        let wanted = self.0.trim().to_lowercase();
        match wanted.parse::<usize>() {
            Ok(number) if wanted.len() <= 2 => number == index,
            _ => name.to_lowercase().contains(&wanted),
        }
    }

    /// The error for when it matches none of the devices of `api`.
    pub fn refusal(&self, api: &str, names: &[String]) -> Error {
        let listed: Vec<_> = names.iter().enumerate().map(|(index, name)| format!("\n  {index}: {name}")).collect();
        Error::new(
            ErrorKind::NoDriver,
            format!("no {api} device matches \"{}\"; there are:{}", self.0, listed.concat()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_number_is_an_index_and_a_long_one_is_part_of_a_name() {
        let picks =
            |text| [(0, "GeForce RTX 4090"), (4, "Arc")].map(|(at, name)| DeviceChoice::new(text).matches(at, name));
        assert_eq!(picks("4"), [false, true]);
        assert_eq!(picks("4090"), [true, false]);
        assert_eq!(picks(" rtx "), [true, false]);
    }
}
