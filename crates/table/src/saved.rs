//! The saved form of a table: a header, numbers of variable length, and a checksum.

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Family;

use super::diagram::{DiagramBuilder, shortest_loop};
use super::facade::Data;
use super::heap::budget_for;
use super::{Bound, Dense, Diagram, Level, Node, NodeId, Table};

const MAGIC: &[u8] = b"nimstrata table\n";
const VERSION: u64 = 1;
const DIAGRAM: u64 = 0;
const DENSE: u64 = 1;

impl Table {
    /// The table as bytes that [`Self::from_bytes`] reads. They do not name the game.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        let is_depth = matches!(self.bound, Bound::Depth(_));
        let members = self.family.members();
        put(&mut out, [VERSION, is_depth.into(), self.bound.limit(), members.len() as u64]);
        put(&mut out, members.iter().map(|&member| member.into()));
        match &self.data {
            Data::Diagram(diagram) => put_diagram(&mut out, diagram),
            Data::Dense(dense) => put(&mut out, [DENSE].into_iter().chain(dense.to_numbers())),
        }
        out.extend(checksum(&out));
        out
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// The bytes are damaged, are not a table, or come from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InputError> {
        let damaged = |how: &str| InputError::new(format!("the saved table is damaged: {how}"));
        let body = bytes.strip_prefix(MAGIC).ok_or_else(|| damaged("it does not start as a table does"))?;
        let (body, stored) = body.split_last_chunk::<4>().ok_or_else(|| damaged("it is cut short"))?;
        let mut reader = Reader { rest: body };
        if let Some(version) = reader.number().filter(|&version| version > VERSION) {
            let message = format!("the saved table has format version {version}, and this program reads {VERSION}");
            return Err(InputError::new(message).with_help("use a newer nimstrata"));
        }
        if *stored != checksum(&bytes[..bytes.len() - 4]) {
            return Err(damaged("its checksum is wrong"));
        }
        reader.table().filter(|_| reader.rest.is_empty()).ok_or_else(|| damaged("its contents are inconsistent"))
    }
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub(super) fn put(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = u64>) {
    for number in numbers {
        leb128::write::unsigned(out, number).expect("a vector takes all that is written to it");
    }
}

fn put_diagram(out: &mut Vec<u8>, diagram: &Diagram) {
    put(out, [DIAGRAM]);
    put(out, diagram.levels().iter().map(|level| level.cost.into()));
    put(out, [diagram.id_count() as u64, diagram.root().into(), diagram.budget().into()]);
    for (_, node) in diagram.nodes() {
        let detail = node.loop_start.map_or(node.budget.into(), |start| start as u64);
        put(out, [node.variable as u64, detail, node.children.len() as u64]);
        put(out, node.children.iter().map(|&child| child.into()));
    }
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        leb128::read::unsigned(&mut self.rest).ok()
    }

    fn word(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn list(&mut self) -> Option<Vec<u32>> {
        (0..self.number()?).map(|_| self.word()).collect()
    }

    fn table(&mut self) -> Option<Table> {
        let bound = match (self.number()?, self.number().filter(|&limit| limit <= Bound::LARGEST)?) {
            (0, size) => Bound::Size(size),
            (1, depth) => Bound::Depth(depth),
            _ => return None,
        };
        let members = self.list().filter(|members| members.is_sorted_by(|a, b| a < b) && !members.contains(&0))?;
        let data = match self.number()? {
            DIAGRAM => Data::Diagram(self.diagram(&members, bound)?),
            DENSE => Data::Dense(Dense::from_numbers(members.len(), || self.number())?),
            _ => return None,
        };
        Some(Table { family: Family::new(members), bound, data })
    }

    fn diagram(&mut self, heaps: &[u32], bound: Bound) -> Option<Diagram> {
        let levels: Vec<_> =
            heaps.iter().map(|&heap| Some(Level { heap, cost: self.word()? })).collect::<Option<_>>()?;
        if !levels.is_sorted_by_key(|level| level.cost > 0) {
            return None;
        }
        let (id_count, root, limit) = (self.word()?, self.word()?, self.word()?);
        if levels.iter().any(|level| level.cost > 0) && u64::from(limit) < budget_for(bound, &levels) {
            return None;
        }
        let mut builder = DiagramBuilder::new(levels);
        for id in 2..id_count {
            let (variable, detail, children) = (self.word()? as usize, self.word()?, self.list()?);
            let node = match builder.partial().levels().get(variable)?.cost {
                0 => Node { variable, budget: 0, loop_start: Some(detail as usize), children: &children },
                _ => Node { variable, budget: detail, loop_start: None, children: &children },
            };
            if !is_well_formed(builder.partial(), node) || builder.add(node) != id {
                return None;
            }
        }
        fits(builder.partial(), root, heaps.len(), limit).then(|| builder.finish(root, limit))
    }
}

fn is_well_formed(diagram: &Diagram, node: Node<'_>) -> bool {
    let (cost, length) = (diagram.levels()[node.variable].cost, node.children.len());
    let right_length = match node.loop_start {
        Some(start) => start < length && shortest_loop(node.children, start) == (start, length),
        None => length > 1 && length - 1 == (node.budget / cost) as usize,
    };
    let child_fits = |(&child, count)| fits(diagram, child, node.variable, node.budget - count * cost);
    right_length && node.children.iter().zip(0..).all(child_fits)
}

/// Whether `id` is a set over the lowest `variables` levels within `budget`.
fn fits(diagram: &Diagram, id: NodeId, variables: usize, budget: u32) -> bool {
    let top = diagram.levels()[..variables].iter().rposition(|level| level.cost <= budget);
    (id as usize) < diagram.id_count()
        && match diagram.node(id) {
            Some(node) => top == Some(node.variable) && (node.loop_start.is_some() || node.budget == budget),
            None => top.is_none(),
        }
}
