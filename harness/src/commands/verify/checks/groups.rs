//! Checks the groups of a scored puzzle.

use super::Subject;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;

pub fn empty(Subject { puzzle, .. }: &Subject) -> Result<Vec<Finding>> {
    let groups = puzzle.scoring.iter().flat_map(|scoring| &scoring.groups).filter(|group| group.members.is_empty());
    Ok(groups.map(|group| Level::Error.finding(format!("{} has no cases", group.title()))).collect())
}
