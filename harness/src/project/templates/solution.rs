use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let tokens: Vec<&str> = input.split_ascii_whitespace().collect();
    todo!("solve it, from {} tokens", tokens.len());
}
