//! A control-flow graph as a list: the blocks in the order of the text, with arrows in the margin.

use ratatui::text::Line;
use spirv_lens_engine::{BlockStart, Flow, FlowBlock};

use crate::model::{Choice, File, Item, List, Place};
use crate::text::span;
use crate::theme::{ACCENT, BOLD, DIM, PLAIN, WARNING};

/// Arrows that find no room among so many are left out. Each block also names its successors.
const MOST_LANES: usize = 12;

/// All branches to one block. Each block has two rows: arrows reach the first and leave the second.
struct Arrow {
    /// In order.
    ends: Vec<usize>,
}

/// The block of the cursor is selected.
pub fn list(file: &File, flow: &Flow) -> List {
    let (lanes, is_complete) = lanes(flow);
    let mut items = Vec::new();
    let mut selected = 0;
    for (index, block) in flow.blocks.iter().enumerate() {
        let (place, is_before_cursor) = match block.start {
            BlockStart::Offset(offset) => {
                let line = file.text().line(offset);
                (Place::Line(line), line <= file.line_or_first())
            }
            BlockStart::Row(row) => (Place::Spirv(row), Some(row) <= file.spirv()),
        };
        if is_before_cursor {
            selected = items.len();
        }
        for (row, text) in (2 * index..).zip([heading(flow, index), branches(flow, block)]) {
            let mut label = Line::from(span(&margin(&lanes, row), ACCENT));
            label.extend(text);
            items.push(Item { label, choice: Choice::Place(place) });
        }
    }
    let caveat = if is_complete { "" } else { ", without its longest arrows" };
    let mut list = List::new(format!("Control flow of {}{caveat}", flow.function), items);
    list.selected = selected;
    list
}

/// The block's name, and what the structure of the function makes of it.
fn heading(flow: &Flow, index: usize) -> Line<'static> {
    let block = &flow.blocks[index];
    let name_of = |index: usize| &flow.blocks[index].name;
    let mut roles = Vec::new();
    for header in &flow.blocks {
        if header.merge == Some(index) {
            roles.push(format!("merge block of {}", header.name));
        }
        if header.continue_target == Some(index) {
            roles.push(format!("continue block of {}", header.name));
        }
    }
    match (block.merge.map(name_of), block.continue_target.map(name_of)) {
        (Some(merge), Some(next)) => roles.push(format!("loop: merge {merge}, continue {next}")),
        (Some(merge), None) => roles.push(format!("selection: merge {merge}")),
        _ => {}
    }
    Line::from(vec![span(&block.name, BOLD), span(&format!("  {}", roles.join("; ")), WARNING)])
}

fn branches(flow: &Flow, block: &FlowBlock) -> Line<'static> {
    let names: Vec<&str> =
        block.successors.iter().map(|&it| flow.blocks[it].name.as_str()).collect();
    let next = if names.is_empty() { "the end".to_owned() } else { names.join(" or ") };
    Line::from(vec![span(&format!("  {}, then ", block.detail), DIM), span(&next, PLAIN)])
}

/// The first lane is nearest to the text, and has the shortest arrows. Also tells whether all fit.
fn lanes(flow: &Flow) -> (Vec<Vec<Arrow>>, bool) {
    let mut arrows: Vec<Arrow> =
        (0..flow.blocks.len()).map(|to| Arrow { ends: vec![2 * to] }).collect();
    for (from, block) in flow.blocks.iter().enumerate() {
        for &to in &block.successors {
            arrows[to].ends.push(2 * from + 1);
        }
    }
    arrows.retain(|arrow| arrow.ends.len() > 1);
    for arrow in &mut arrows {
        arrow.ends.sort_unstable();
    }
    arrows.sort_by_key(|arrow| arrow.last() - arrow.first());

    let mut lanes: Vec<Vec<Arrow>> = Vec::new();
    let mut is_complete = true;
    for arrow in arrows {
        let is_apart = |other: &Arrow| other.last() < arrow.first() || arrow.last() < other.first();
        match lanes.iter().position(|lane| lane.iter().all(is_apart)) {
            Some(free) => lanes[free].push(arrow),
            None if lanes.len() < MOST_LANES => lanes.push(vec![arrow]),
            None => is_complete = false,
        }
    }
    (lanes, is_complete)
}

fn margin(lanes: &[Vec<Arrow>], row: usize) -> String {
    let mut margin = String::new();
    // Whether a line runs from a lane further left to the text.
    let mut is_joined = false;
    for lane in lanes.iter().rev() {
        let arrow = lane.iter().find(|arrow| (arrow.first()..=arrow.last()).contains(&row));
        margin.push(match arrow {
            Some(arrow) if arrow.first() == row => {
                if is_joined {
                    '┬'
                } else {
                    '╭'
                }
            }
            Some(arrow) if arrow.last() == row => {
                if is_joined {
                    '┴'
                } else {
                    '╰'
                }
            }
            Some(arrow) if arrow.ends.contains(&row) => {
                if is_joined {
                    '┼'
                } else {
                    '├'
                }
            }
            Some(_) => '│',
            None if is_joined => '─',
            None => ' ',
        });
        is_joined |= arrow.is_some_and(|arrow| arrow.ends.contains(&row));
        margin.push(if is_joined { '─' } else { ' ' });
    }
    let is_heading = row.is_multiple_of(2);
    margin
        + if !is_joined {
            "  "
        } else if is_heading {
            "▶ "
        } else {
            "─ "
        }
}

impl Arrow {
    fn first(&self) -> usize {
        self.ends[0]
    }

    fn last(&self) -> usize {
        self.ends[self.ends.len() - 1]
    }
}
