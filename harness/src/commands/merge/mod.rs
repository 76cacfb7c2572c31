//! TODO

pub mod shards;
