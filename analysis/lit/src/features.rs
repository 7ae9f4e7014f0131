//! The conditions of `REQUIRES`, `UNSUPPORTED`, `XFAIL` and `%if`.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::sync::LazyLock;
use std::vec;

use regex::Regex;

const DEEPEST_NESTING: usize = 100;

/// A name, which may have `{{regular expressions}}` in it, an operator, or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:[-+=._a-zA-Z0-9]+|\{\{.+?\}\})+|&&|\|\||\S").expect("valid pattern")
});

/// The features of a machine, such as `asserts` and `target=x86_64-pc-linux-gnu`.
#[derive(Clone, Debug, Default)]
pub struct Features(pub BTreeSet<String>);

impl Features {
    /// Whether `condition` holds, or what is wrong with it.
    pub fn satisfy(&self, condition: &str) -> Result<bool, String> {
        let tokens: Vec<&str> = TOKEN.find_iter(condition).map(|token| token.as_str()).collect();
        let mut parser = Parser { features: self, tokens: tokens.into_iter().peekable() };
        let holds = parser.any(0)?;
        match parser.tokens.next() {
            None => Ok(holds),
            Some(token) => Err(format!("the condition should end before `{token}`")),
        }
    }

    fn have(&self, name: &str) -> Result<bool, String> {
        if !name.contains("{{") {
            return Ok(name == "true" || self.0.contains(name));
        }
        let mut pattern = String::new();
        let mut rest = name;
        while let Some((plain, after)) = rest.split_once("{{")
            && let Some((expression, after)) = after.split_once("}}")
        {
            pattern += &format!("{}(?:{expression})", regex::escape(plain));
            rest = after;
        }
        match Regex::new(&format!("^{pattern}{}$", regex::escape(rest))) {
            Ok(pattern) => Ok(self.0.iter().any(|feature| pattern.is_match(feature))),
            Err(_) => Err(format!("`{name}` has a regular expression that cannot be read")),
        }
    }
}

struct Parser<'a> {
    features: &'a Features,
    tokens: Peekable<vec::IntoIter<&'a str>>,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.all(depth)?;
        while self.tokens.next_if_eq(&"||").is_some() {
            holds |= self.all(depth)?;
        }
        Ok(holds)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut holds = self.one(depth)?;
        while self.tokens.next_if_eq(&"&&").is_some() {
            holds &= self.one(depth)?;
        }
        Ok(holds)
    }

    fn one(&mut self, depth: usize) -> Result<bool, String> {
        if depth > DEEPEST_NESTING {
            return Err(format!("the condition is nested more than {DEEPEST_NESTING} deep"));
        }
        match self.tokens.next() {
            Some("!") => Ok(!self.one(depth + 1)?),
            Some("(") => {
                let holds = self.any(depth + 1)?;
                match self.tokens.next() {
                    Some(")") => Ok(holds),
                    _ => Err("the condition lacks a `)`".to_owned()),
                }
            }
            Some(name) if is_name(name) => self.features.have(name),
            Some(token) => Err(format!("the condition has `{token}` in place of a feature")),
            None => Err("the condition lacks a feature at its end".to_owned()),
        }
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with("{{")
        || token.starts_with(|first: char| first.is_ascii_alphanumeric() || "-+=._".contains(first))
}
