//! RLE, with Golly's `#CXRLE` line and grid suffix.

use std::io;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

use super::Document;
use super::encoder::{Encoder, Heading};
use super::remarks::Remarks;
use super::rule_finder::RuleFinder;
use super::rule_line::RuleLine;
use super::run_lengths::Body;
use super::text::{self, after, each_line, excerpt, number, words};
use crate::life::{Ending, Point, Rect, Span};

const LINE_LENGTH: usize = 70;
/// The longest `#CXRLE` line, in bytes. A position and a generation take under a hundred.
const LONGEST_EXTENSION: usize = 4096;

fn is_header(line: &[u8]) -> bool {
    after(line, "x").is_some_and(|rest| rest.starts_with(b"="))
}

/// Whether a header comes before anything that looks like a body. A title may stand above it.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    let content = text::lines(bytes).map(<[u8]>::trim_ascii).filter(|line| !matches!(line, [] | [b'#' | b'!', ..]));
    content.take(100).find(|line| is_header(line) || line.contains(&b'$')).is_some_and(is_header)
}

pub(super) fn read(bytes: &[u8], rules: &RuleFinder) -> Result<Document> {
    let mut document = Document::default();
    let mut rule = RuleLine::unnamed(rules);
    let mut awaits_header = has_header(bytes);
    let mut size = (0, 0);
    let mut body: Option<Body> = None;

    each_line(bytes, |whole_line| {
        let mut line = whole_line.trim_ascii();
        if body.as_ref().is_some_and(|body| body.is_closed) {
            read_afterword(whole_line, &mut document);
            return Ok(());
        } else if let Some(name) = line.strip_prefix(b"#r ") {
            ensure!(body.is_none(), "the rule must come before the cells");
            rule = RuleLine::parse(name, rules)?;
            return Ok(());
        } else if line.starts_with(b"#") {
            return read_comment(line, &mut document);
        } else if awaits_header && is_header(line) {
            awaits_header = false;
            (size, line) = read_header(line, &mut rule, rules)?;
        } else if awaits_header && !line.is_empty() {
            document.remarks.add_comment(line.strip_prefix(b"!").unwrap_or(line));
            return Ok(());
        }
        if !line.is_empty() {
            ensure!(line.len() == 1 || line[0] != b'!' || body.is_some(), "a comment in RLE starts with #, not !");
            let rest = || &bytes[line.as_ptr().addr() - bytes.as_ptr().addr()..];
            let unread = body.get_or_insert_with(|| Body::new(rule, rest())).read(line)?;
            read_afterword(unread.trim_ascii(), &mut document);
        }
        Ok(())
    })?;

    let body = body.context("it has a header but no cells, so it is cut short")?;
    if !body.is_closed && body.rows() < size.1 {
        let rows = body.rows();
        document
            .remarks
            .note(&format!("The file has no final ! and only {rows} of its {} rows; it may be cut short.", size.1));
    }
    if body.dropped_a_count {
        document.remarks.note("A count followed by a space was ignored, as Golly ignores it.");
    }
    if let (None, Some(grid)) = (document.position, rule.grid) {
        let header = Rect::around(Point::default(), size.0 as u32, size.1 as u32);
        let fits =
            (1..=grid.size.width().into()).contains(&size.0) && (1..=grid.size.height().into()).contains(&size.1);
        let corner = if fits { header } else { grid.rect() }.corner();
        let along = |axis: usize, at: i64| if !fits && grid.edges.endings()[axis] == Ending::Endless { 0 } else { at };
        document.position = Some(Point::new(along(0, corner.x), along(1, corner.y)));
    }
    Ok(Document { pattern: body.finish()?, rule: rule.rule, grid: rule.grid, is_from_rle: true, ..document })
}

fn read_comment(line: &[u8], document: &mut Document) -> Result<()> {
    if let Some(fields) = after(line, "#CXRLE") {
        // Golly heeds this line only above every other comment.
        if document.remarks.about.name.is_none() && document.remarks.about.comments.is_empty() {
            read_extension(fields, document)?;
        } else {
            document.remarks.note("The #CXRLE line is not at the top, so it was ignored, as Golly ignores it.");
        }
    } else {
        read_remark(line, &mut document.remarks);
    }
    Ok(())
}

fn read_remark(line: &[u8], remarks: &mut Remarks) {
    match line {
        [b'#', b'N' | b'n', b' ', name @ ..] => remarks.set_name(name),
        [b'#', b'O', b' ', author @ ..] => remarks.add_comment(&[b"By ", author].concat()),
        [b'#', b'P' | b'R', b' ', ..] | [] => {}
        [b'#', b'C' | b'c' | b'D', comment @ ..] if matches!(comment, [] | [b' ' | b'\t', ..]) => {
            remarks.add_comment(comment)
        }
        [_, comment @ ..] => remarks.add_comment(comment),
    }
}

/// Whatever follows the final `!` is a comment, marked as one or not.
fn read_afterword(line: &[u8], document: &mut Document) {
    match line.trim_ascii() {
        [] => {}
        marked @ [b'#', ..] => read_remark(marked, &mut document.remarks),
        _ => document.remarks.add_comment(&[b" ", line].concat()),
    }
}

fn read_extension(fields: &[u8], document: &mut Document) -> Result<()> {
    ensure!(fields.len() <= LONGEST_EXTENSION, "the #CXRLE line is longer than the limit of {LONGEST_EXTENSION} bytes");
    let fields = words(fields).collect::<Vec<_>>().concat().to_ascii_lowercase();
    let value = |key: &[u8]| {
        let start = fields.windows(key.len()).position(|window| window == key)? + key.len();
        fields[start..].split(u8::is_ascii_alphabetic).next()
    };
    if let Some(position) = value(b"pos=") {
        let comma = position.iter().position(|&byte| byte == b',').context("write the position as Pos=x,y")?;
        document.position = Some(Point::new(number(&position[..comma])?, number(&position[comma + 1..])?));
    }
    document.is_plane |= fields.ends_with(b"edges=open");
    if let Some(generation) = value(b"gen=") {
        document.generation = text::generation(generation)?;
    }
    Ok(())
}

/// Returns the size, and the start of the body if chat or mail has joined it to the header.
fn read_header<'a>(line: &'a [u8], rule: &mut RuleLine, rules: &RuleFinder) -> Result<((u64, u64), &'a [u8])> {
    let value = |text: &'a [u8], key: &str| after(after(text, key)?, "=");
    let side = |text: &'a [u8], key: &str| -> Result<(u64, &'a [u8])> {
        let text =
            value(text, key).with_context(|| format!("the header {} should be like x = 3, y = 3", excerpt(line)))?;
        let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let rest = rest.trim_ascii();
        Ok((number(digits)?, after(rest, ",").unwrap_or(rest)))
    };
    let (width, rest) = side(line, "x")?;
    let (height, mut rest) = side(rest, "y")?;
    // Some old programs add the pattern's place, which Golly passes over.
    while let Some(number) = value(rest, "h").or(value(rest, "v")) {
        rest = &number[number.iter().take_while(|byte| byte.is_ascii_digit() || b"-, ".contains(byte)).count()..];
    }

    let has_body = |word: &[u8]| word.iter().any(|byte| b"$!".contains(byte));
    let body_start = words(rest).find(|word| has_body(word)).map(|word| word.as_ptr().addr() - rest.as_ptr().addr());
    let (fields, body) = rest.split_at(body_start.unwrap_or(rest.len()));
    match value(fields, "rule") {
        Some(name) => *rule = RuleLine::parse(name.strip_suffix(b",").unwrap_or(name), rules)?,
        None if fields.is_empty() => {}
        None => bail!("{} in the header is not understood; only rule = may follow the size", excerpt(fields)),
    }
    Ok(((width, height), body))
}

pub(super) struct RleEncoder {
    is_two_state: bool,
    line: Vec<u8>,
    x: u32,
    y: u32,
}

impl RleEncoder {
    pub fn start(heading: &Heading, out: &mut dyn Write) -> io::Result<Self> {
        let Rect { x, y, width, height } = heading.frame;
        // Golly passes over a field that it does not know.
        let edges = if heading.is_of_a_plane() { " Edges=open" } else { "" };
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}{edges}", heading.generation)?;
        heading.write_remarks(out)?;
        let rule = heading.rule_line();
        writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;
        Ok(Self { is_two_state: heading.rule.states() == 2, line: Vec::new(), x: 0, y: 0 })
    }

    #[inline]
    fn item(&mut self, count: u32, letters: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend(letters.iter().copied());
        if self.line.len() > LINE_LENGTH {
            self.line.insert(start, b'\n');
            out.write_all(self.line.drain(..=start).as_slice())?;
        }
        Ok(())
    }
}

impl Encoder for RleEncoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()> {
        if span.y > self.y {
            self.item(span.y - self.y, b"$", out)?;
            self.x = 0;
            self.y = span.y;
        }
        let gap = span.x - std::mem::replace(&mut self.x, span.end());
        self.item(gap, if self.is_two_state { b"b" } else { b"." }, out)?;
        let prefix = (span.state - 1) / 24;
        let letter = b'A' + (span.state - 1) % 24;
        match prefix {
            _ if self.is_two_state => self.item(span.length, b"o", out),
            0 => self.item(span.length, &[letter], out),
            _ => self.item(span.length, &[b'o' + prefix, letter], out),
        }
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.item(1, b"!", out)?;
        self.line.push(b'\n');
        out.write_all(&self.line)
    }
}
