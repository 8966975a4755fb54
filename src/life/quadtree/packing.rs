//! A tree as bytes. The encoding is part of the journal format (`docs/internals/journal.md`).

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::node::{LEAF_LEVEL, LeafRows, Node, Square, address};
use super::tree::{HIGHEST_LEVEL, Quadtree};
use crate::life::serde_text::packed_bytes;

/// Writes a square after all that it refers to, and returns its number.
fn pack(square: &Square, bytes: &mut Vec<u8>, numbers: &mut FxHashMap<usize, u32>) -> u32 {
    let Some(node) = square else { return 0 };
    if let Some(&number) = numbers.get(&address(square)) {
        return number;
    }
    let quarters = node.quarters().each_ref().map(|quarter| pack(quarter, bytes, numbers));
    bytes.push(node.planes().len() as u8);
    bytes.extend(node.planes().as_flattened().iter().flat_map(|row| row.to_le_bytes()));
    if node.level > LEAF_LEVEL {
        bytes.extend(quarters.map(u32::to_le_bytes).as_flattened());
    }
    let number = numbers.len() as u32 + 1;
    numbers.insert(address(square), number);
    number
}

fn unpack(mut bytes: &[u8]) -> Result<Quadtree> {
    let mut squares: Vec<Square> = vec![None];
    while let Some(&planes) = bytes.split_off_first() {
        let length = if planes == 0 { 16 } else { 32 * usize::from(planes) };
        let body = bytes.split_off(..length).filter(|_| planes <= 8).context("a tree ends in the middle of a node")?;
        if planes > 0 {
            let bitmap = |rows: &[[u8; 2]]| -> LeafRows { std::array::from_fn(|y| u16::from_le_bytes(rows[y])) };
            squares.push(Node::leaf(&body.as_chunks().0.chunks(16).map(bitmap).collect::<Vec<_>>()));
            continue;
        }
        let mut quarters: [Square; 4] = Default::default();
        for (quarter, &number) in quarters.iter_mut().zip(body.as_chunks().0) {
            *quarter = squares.get(u32::from_le_bytes(number) as usize).context("a tree lacks a node")?.clone();
        }
        let levels = quarters.iter().flatten().map(|node| node.level);
        ensure!(levels.is_sorted_by(|a, b| a == b), "a tree has a node of the wrong size");
        let square = Node::join(quarters);
        ensure!(square.as_ref().is_none_or(|node| node.level <= HIGHEST_LEVEL), "a tree is too deep");
        squares.push(square);
    }
    let root = squares.pop().flatten();
    ensure!(root.as_ref().is_none_or(|root| root.level > LEAF_LEVEL), "a tree ends with a leaf");
    Quadtree::new(root)
}

impl Serialize for Quadtree {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::new();
        pack(self.root(), &mut bytes, &mut FxHashMap::default());
        packed_bytes::serialize(&bytes, out)
    }
}

impl<'de> Deserialize<'de> for Quadtree {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        unpack(&packed_bytes::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}
