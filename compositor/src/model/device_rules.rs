//! `gpu_vendor_rule` and `gpu_device_rule`: the devices that a material's technique is for.

use crate::script::matches_wildcard;

/// Ogre's names of vendors, each with words that the names of its devices have.
pub(crate) const VENDORS: &[(&str, &[&str])] = &[
    ("nvidia", &["nvidia", "geforce", "quadro", "tesla"]),
    ("amd", &["amd", "ati", "radeon"]),
    ("ati", &["amd", "ati", "radeon"]),
    ("intel", &["intel"]),
    ("apple", &["apple"]),
    ("arm", &["mali", "immortalis"]),
    ("qualcomm", &["adreno"]),
    ("imagination technologies", &["powervr"]),
    ("microsoft", &["microsoft"]),
    ("ms warp", &["microsoft"]),
    // No device of these runs Framewright.
    ("3dlabs", &[]),
    ("matrox", &[]),
    ("mozilla", &[]),
    ("nokia", &[]),
    ("s3", &[]),
    ("sis", &[]),
    ("webkit", &[]),
];

#[derive(Clone, Debug)]
pub(crate) enum DeviceTest {
    /// One of these words is in the device's name.
    Vendor(&'static [&'static str]),
    /// The whole name fits the pattern, in which `*` is a wildcard.
    Name { pattern: String, heeds_case: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct DeviceRule {
    pub includes: bool,
    pub test: DeviceTest,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DeviceRules {
    pub vendors: Vec<DeviceRule>,
    pub names: Vec<DeviceRule>,
}

impl DeviceTest {
    fn fits(&self, device: &str) -> bool {
        match self {
            Self::Vendor(known) => {
                let mut words = device.split(|letter: char| !letter.is_alphanumeric());
                words.any(|word| known.iter().any(|known| known.eq_ignore_ascii_case(word)))
            }
            Self::Name { pattern, heeds_case: true } => matches_wildcard(pattern, device),
            Self::Name { pattern, .. } => matches_wildcard(&pattern.to_lowercase(), &device.to_lowercase()),
        }
    }
}

impl DeviceRules {
    pub fn is_empty(&self) -> bool {
        self.vendors.is_empty() && self.names.is_empty()
    }

    /// In each kind of rule, the device must fit none that excludes and, if any includes, one of those.
    pub fn admit(&self, device: &str) -> bool {
        [&self.vendors, &self.names].into_iter().all(|rules| {
            let fits = |includes| rules.iter().any(|rule| rule.includes == includes && rule.test.fits(device));
            !fits(false) && (fits(true) || rules.iter().all(|rule| !rule.includes))
        })
    }
}
