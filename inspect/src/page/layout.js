// Lays a graph out in rows, so that every edge runs downwards and around the nodes in its way.

const NODE = { width: 236, height: 56 };
const GAP = { across: 20, down: 26, lane: 9 };
const SWEEPS = 6;
/** Each row leans a little to the middle, or a long graph would drift sideways. */
const CENTRING = 0.85;

/**
 * `nodes` come in an order in which every edge `{ from, to }` runs forwards.
 * Gives each node its centre `x` and its top `y`, and each edge its `points`. Returns the size of it all.
 */
function layOut(nodes, edges) {
  assignRows(nodes, edges);
  const rows = addLanes(nodes, edges);
  for (let sweep = 0; sweep <= 2 * SWEEPS; sweep++) {
    const [inOrder, side] = sweep % 2 ? [[...rows].reverse(), "below"] : [rows, "above"];
    for (const row of inOrder) {
      // The early sweeps untangle. The late ones keep the order, and straighten.
      const neighbours = (slot) => (sweep > SWEEPS ? [...slot.above, ...slot.below] : slot[side]);
      row.forEach((slot) => (slot.wish = mean(neighbours(slot)) ?? slot.x));
      const lean = (1 - CENTRING) * row.reduce((sum, slot) => sum + slot.wish / row.length, 0);
      row.forEach((slot) => (slot.wish -= lean));
      if (sweep <= SWEEPS) row.sort((a, b) => a.wish - b.wish);
      spread(row);
    }
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    nodes.forEach((node) => straighten(node.lanes, rows));
  }
  const slots = rows.flat();
  const left = slots.reduce((least, slot) => Math.min(least, slot.x - slot.width / 2), Infinity) - GAP.across;
  slots.forEach((slot) => Object.assign(slot, { x: slot.x - left, y: 6 + slot.row * (NODE.height + GAP.down) }));
  const width = slots.reduce((most, slot) => Math.max(most, slot.x + slot.width / 2), 0) + GAP.across;
  return { width, height: rows.length * (NODE.height + GAP.down) };
}

function mean(slots) {
  return slots.length ? slots.reduce((sum, slot) => sum + slot.x, 0) / slots.length : null;
}

function assignRows(nodes, edges) {
  const [incoming, outgoing] = [groupBy(edges, (edge) => edge.to), groupBy(edges, (edge) => edge.from)];
  for (const node of nodes) {
    node.row = (incoming.get(node) ?? []).reduce((row, edge) => Math.max(row, edge.from.row + 1), 0);
  }
  // A node sinks to just above its first reader, unless that lengthens more edges than it shortens.
  for (const node of [...nodes].reverse()) {
    if (outgoing.get(node)?.length >= (incoming.get(node)?.length ?? 0)) {
      node.row = outgoing.get(node).reduce((row, edge) => Math.min(row, edge.to.row - 1), Infinity);
    }
  }
}

/** An edge gets a narrow slot in each row that it crosses. The edges of one node share theirs. */
function addLanes(nodes, edges) {
  const rows = [];
  const add = (slot, width) => {
    (rows[slot.row] ??= []).push(Object.assign(slot, { width, x: 0, above: [], below: [] }));
    return slot;
  };
  const join = (upper, lower) => {
    upper.below.push(lower);
    lower.above.push(upper);
  };
  nodes.forEach((node) => (add(node, NODE.width).lanes = [node]));
  for (const edge of edges) {
    const [lanes, length] = [edge.from.lanes, edge.to.row - edge.from.row];
    while (lanes.length < length) {
      lanes.push(add({ row: edge.from.row + lanes.length }, 0));
      join(lanes.at(-2), lanes.at(-1));
    }
    join(lanes[length - 1], edge.to);
    edge.points = [...lanes.slice(0, length), edge.to];
  }
  return Array.from(rows, (row) => row ?? []);
}

const distance = (a, b) => (a.width + b.width) / 2 + (a.width && b.width ? GAP.across : GAP.lane);

/** Makes a node's lanes run straight down for as far as their neighbours leave room. */
function straighten([node, ...lanes], rows) {
  let [run, least, most, x] = [[], -Infinity, Infinity, node.x];
  const settle = () => run.forEach((lane) => (lane.x = x = Math.min(most, Math.max(least, x))));
  for (const lane of lanes) {
    const [left, right] = [rows[lane.row][lane.place - 1], rows[lane.row][lane.place + 1]];
    const [from, to] = [left ? left.x + distance(left, lane) : -Infinity, right ? right.x - distance(lane, right) : Infinity];
    if (from > most || to < least) {
      settle();
      [run, least, most] = [[], from, to];
    }
    run.push(lane);
    [least, most] = [Math.max(least, from), Math.min(most, to)];
  }
  settle();
}

/** Puts a row's slots as near to their wishes as they can be without touching: neighbours that collide move as one. */
function spread(row) {
  const clusters = [];
  let offset = 0;
  row.forEach((slot, index) => {
    const before = row[index - 1];
    if (before) offset += distance(before, slot);
    Object.assign(slot, { offset, place: index });
    // A node outweighs the lanes beside it, which can bend.
    const weight = slot.width ? 4 : 1;
    const cluster = { start: index, weight, sum: weight * (slot.wish - offset) };
    while (clusters.length && clusters.at(-1).sum / clusters.at(-1).weight > cluster.sum / cluster.weight) {
      const { start, weight, sum } = clusters.pop();
      Object.assign(cluster, { start, weight: cluster.weight + weight, sum: cluster.sum + sum });
    }
    clusters.push(cluster);
  });
  clusters.forEach(({ start, weight, sum }, index) => {
    row.slice(start, clusters[index + 1]?.start).forEach((slot) => (slot.x = sum / weight + slot.offset));
  });
}
