//! A value for each subresource of a frame.

use std::ops::{Index, IndexMut, Range};

use crate::declared::{Resource, ResourceIndex, Structure};
use crate::resource::Subresources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(usize);

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    layers: u32,
}

pub(super) struct Cells<T> {
    blocks: Vec<Block>,
    values: Vec<T>,
}

impl<T: Clone> Cells<T> {
    pub fn new(graph: &Structure, mut initial: impl FnMut(&Resource) -> T) -> Self {
        let mut values = Vec::with_capacity(graph.resources.len());
        let block = |resource: &Resource| {
            let (whole, start) = (resource.whole(), values.len());
            values.resize(start + usize::from(whole.mips) * usize::from(whole.layers), initial(resource));
            Block { start: start as u32, layers: whole.layers.into() }
        };
        Self { blocks: graph.resources.iter().map(block).collect(), values }
    }
}

impl<T> Cells<T> {
    /// The cells of a range, layer by layer within each mip level. It borrows nothing, so they can be changed.
    #[inline]
    pub fn of(&self, resource: ResourceIndex, range: Subresources) -> CellIter {
        let Block { start, layers } = self.blocks[resource.get()];
        let first = (start + u32::from(range.mip) * layers + u32::from(range.layer)) as usize;
        let width = usize::from(range.layers);
        CellIter { row: first..first + width, width, stride: layers as usize, rows_left: range.mips.saturating_sub(1) }
    }

    pub fn fill(&mut self, resource: ResourceIndex, range: Subresources, value: T)
    where
        T: Copy,
    {
        self.of(resource, range).for_each(|cell| self[cell] = value);
    }

    pub fn values(&self, resource: ResourceIndex, range: Subresources) -> impl Iterator<Item = &T> {
        self.of(resource, range).map(|cell| &self[cell])
    }
}

pub(super) struct CellIter {
    row: Range<usize>,
    width: usize,
    stride: usize,
    rows_left: u8,
}

impl Iterator for CellIter {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.row.is_empty() {
            self.rows_left = self.rows_left.checked_sub(1)?;
            let end = self.row.end + self.stride;
            self.row = end - self.width..end;
        }
        self.row.next().map(Cell)
    }
}

/// Each subresource of a range on its own, in the order of [`Cells::of`].
pub(super) fn singles(range: Subresources) -> impl Iterator<Item = Subresources> {
    range
        .mip_levels()
        .flat_map(move |mip| range.layer_indices().map(move |layer| Subresources { mip, mips: 1, layer, layers: 1 }))
}

impl<T> Index<Cell> for Cells<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.0]
    }
}

impl<T> IndexMut<Cell> for Cells<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.0]
    }
}
