//! Finds a copy of Golly on this machine, for its rules and its collection of patterns.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// Where Golly keeps the rules that its user has added, if there is such a folder.
pub(super) fn own_golly_rules() -> Option<PathBuf> {
    let base = etcetera::base_strategy::choose_native_strategy().ok()?;
    let is_in_home = cfg!(all(unix, not(target_os = "macos")));
    let golly = if is_in_home { base.home_dir().join(".golly") } else { base.data_dir().join("Golly") };
    Some(golly.join("Rules")).filter(|folder| folder.is_dir())
}

/// A folder of an installed Golly, such as `Rules` or `Patterns`.
pub(crate) fn golly_folder(name: &str) -> Option<PathBuf> {
    let system = ["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(PathBuf::from);
    let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let own =
        std::env::home_dir().into_iter().flat_map(|home| [home.join("Applications"), home.join("Downloads"), home]);

    // Golly's own archives unpack to a folder such as `golly-4.3-mac`.
    let copies = system
        .into_iter()
        .chain(programs)
        .chain(own)
        .flat_map(|parent| parent.read_dir().into_iter().flatten().flatten());
    let mut copies = copies.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"));
    copies.find_map(|entry| Some(entry.path().join(name)).filter(|folder| folder.is_dir()))
}
