mod model;
mod sys;mod text;mod files;mod cache;mod compare;mod config;mod process;
fn main(){}
