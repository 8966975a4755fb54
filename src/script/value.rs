//! What passes between a script and a command, in terms that both languages have.

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::life::{Point, Rect};
use crate::support::quoted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Value {
    Nothing,
    Flag(bool),
    Integer(i64),
    Fraction(f64),
    Text(String),
    Integers(Vec<i64>),
    Texts(Vec<String>),
}

/// All that a command returns.
pub(super) type Reply = Result<Vec<Value>>;

pub(super) fn nothing<T>(_: T) -> Vec<Value> {
    Vec::new()
}

pub(super) fn one(value: impl Into<Value>) -> Reply {
    Ok(vec![value.into()])
}

pub(super) fn several<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Reply {
    Ok(values.into_iter().map(Into::into).collect())
}

macro_rules! value_from {
    ($($type:ty => $make:expr),+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )+};
}

value_from!(
    bool => Value::Flag,
    i64 => Value::Integer,
    usize => |count| Value::Integer(count as i64),
    String => Value::Text,
    &str => |text: &str| Value::Text(text.to_owned()),
    Vec<i64> => Value::Integers,
    Option<Rect> => |rect: Option<Rect>| Value::Integers(rect.map_or(Vec::new(), |rect| vec![rect.x, rect.y, rect.width, rect.height]))
);

/// The arguments of a command, numbered from 0. Any that the command does not ask for are ignored.
pub(super) struct Arguments(pub Vec<Value>);

impl Arguments {
    fn given(&self, at: usize) -> Option<&Value> {
        self.0.get(at).filter(|value| **value != Value::Nothing)
    }

    fn wrong(&self, at: usize, wanted: &str) -> anyhow::Error {
        anyhow!("argument {} must be {wanted}", at + 1)
    }

    /// As in Lua, 9.0 and "9" are integers too.
    pub fn integer(&self, at: usize) -> Result<i64> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < 9e18).then_some(number as i64);
        let integer = match self.given(at) {
            Some(&Value::Integer(number)) => Some(number),
            Some(&Value::Flag(flag)) => Some(flag.into()),
            Some(&Value::Fraction(number)) => whole(number),
            Some(Value::Text(text)) => text.trim().parse().ok().or_else(|| whole(text.trim().parse().ok()?)),
            _ => None,
        };
        integer.ok_or_else(|| self.wrong(at, "an integer"))
    }

    pub fn integer_or(&self, at: usize, default: i64) -> Result<i64> {
        self.given(at).map_or(Ok(default), |_| self.integer(at))
    }

    pub fn within(&self, at: usize, least: i64, most: i64) -> Result<i64> {
        let number = self.integer(at)?;
        ensure!((least..=most).contains(&number), self.wrong(at, &format!("from {least} to {most}, not {number}")));
        Ok(number)
    }

    /// An index below `count`, or `default` if none is given.
    pub fn index_or(&self, at: usize, count: usize, default: usize) -> Result<usize> {
        self.given(at).map_or(Ok(default), |_| self.index(at, count))
    }

    pub fn index(&self, at: usize, count: usize) -> Result<usize> {
        Ok(self.within(at, 0, count as i64 - 1)? as usize)
    }

    pub fn point(&self, at: usize) -> Result<Point> {
        Ok(Point::new(self.integer(at)?, self.integer(at + 1)?))
    }

    pub fn flag_or(&self, at: usize, default: bool) -> bool {
        self.given(at).map_or(default, |value| !matches!(value, Value::Flag(false) | Value::Integer(0)))
    }

    pub fn text(&self, at: usize) -> Result<String> {
        match self.given(at) {
            Some(Value::Text(text)) => Ok(text.clone()),
            Some(Value::Integer(number)) => Ok(number.to_string()),
            Some(Value::Fraction(number)) => Ok(format!("{number:?}")),
            _ => Err(self.wrong(at, "a string")),
        }
    }

    pub fn text_or(&self, at: usize, default: &str) -> Result<String> {
        self.given(at).map_or_else(|| Ok(default.to_owned()), |_| self.text(at))
    }

    /// Looks an argument up among named choices, in any letter case.
    pub fn choice<T: Copy>(&self, at: usize, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text(at)?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        let names = || Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        chosen
            .map(|&(_, chosen)| chosen)
            .ok_or_else(|| self.wrong(at, &format!("one of {}, not {}", names(), quoted(&text))))
    }

    pub fn integers(&self, at: usize) -> Result<&[i64]> {
        if let Some(Value::Integers(numbers)) = self.given(at) {
            Ok(numbers)
        } else {
            Err(self.wrong(at, "an array of integers"))
        }
    }

    /// A rectangle, or `None` for an empty array.
    pub fn rect_or_none(&self, at: usize) -> Result<Option<Rect>> {
        match *self.integers(at)? {
            [] => Ok(None),
            [x, y, width, height] if width > 0 && height > 0 => {
                let is_near = [x, y, width, height].iter().all(|number| number.unsigned_abs() < 1 << 62);
                let rect = Rect { x, y, width, height };
                ensure!(is_near && Rect::PLANE.contains(rect), Rect::beyond_the_plane());
                Ok(Some(rect))
            }
            _ => Err(self.wrong(at, "a rectangle: x, y, and a width and a height above 0")),
        }
    }

    pub fn rect(&self, at: usize) -> Result<Rect> {
        self.rect_or_none(at)?.ok_or_else(|| self.wrong(at, "a rectangle that is not empty"))
    }

    /// A number that is written as a string, with any punctuation between its digits.
    pub fn written_number(&self, at: usize) -> Result<i128> {
        let text = self.text(at)?;
        let digits = String::from_iter(text.chars().filter(char::is_ascii_digit));
        let number = format!("0{digits}").parse::<i64>().ok().filter(|_| !text.contains(char::is_alphabetic));
        let number =
            i128::from(number.ok_or_else(|| self.wrong(at, &format!("a number below 2^63, not {}", quoted(&text))))?);
        Ok(if text.trim_start().starts_with('-') { -number } else { number })
    }

    /// Writes a number as a string. The argument at `at`, if there is one, separates the thousands.
    pub fn write_number(&self, at: usize, number: i128) -> Result<String> {
        let Some(separator) = self.text_or(at, "")?.chars().next().filter(|&separator| separator != '\0') else {
            return Ok(number.to_string());
        };
        let digits = crate::support::grouped(number.unsigned_abs()).replace(',', &separator.to_string());
        Ok(if number < 0 { format!("-{digits}") } else { digits })
    }
}
