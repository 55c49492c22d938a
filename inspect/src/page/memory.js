// The timeline of memory: passes run from left to right, and each heap's bytes from top to bottom.

const MIN_BLOCK_HEIGHT = 16;

function memoryView() {
  const placed = resources.filter((resource) => resource.memory);
  if (!placed.length) {
    return { parts: [h("p.empty", "This frame has no transient resources, so it takes no memory of its own.")] };
  }
  const heaps = [...groupBy(placed, (resource) => resource.memory.heap)].sort((a, b) => a[0] - b[0]);
  const end = (tenants) => tenants.reduce((most, { memory }) => Math.max(most, memory.offset + memory.bytes), 0);
  const total = heaps.reduce((sum, [, tenants]) => sum + end(tenants), 0);
  const room = Math.max(300, innerHeight - 420 - 6 * heaps.length);
  const columnWidth = Math.max(15, (innerWidth - 480) / ranPasses.length);

  const rows = heaps.map(([heap, tenants]) => {
    const [size, heights] = [end(tenants), axis(tenants, room / total)];
    const height = heights.get(size);
    return [
      h("small", height > 34 && [`heap ${heap}`, h("br")], bytes(size)),
      styled(h("div.heap", tenants.map((resource) => drawBlock(resource, heights, columnWidth))), { height: `${height}px` }),
    ];
  });
  const legend = h("small.legend", longestTime > 0 && h("span", "GPU time"), h("span", "barriers"));
  const timeline = h("div.timeline", legend, h("div.columns", ranPasses.map(drawColumn)), rows);
  const help = "Each block is a transient, from its first pass to its last. Those at one height take turns in the same bytes. Small ones are enlarged.";
  return { parts: [h("div.tools", help), h("div.scroll", timeline)] };
}

/** How far down each offset lies at which a block starts or ends. It is to scale, but for making room for names. */
function axis(tenants, pixelsPerByte) {
  const ending = groupBy(tenants.map(({ memory }) => memory), (memory) => memory.offset + memory.bytes);
  const offsets = [...new Set([...ending.keys(), ...tenants.map(({ memory }) => memory.offset)])].sort((a, b) => a - b);
  const heights = new Map();
  let [before, height] = [0, 0];
  for (const offset of offsets) {
    const roomFor = (least, memory) => Math.max(least, heights.get(memory.offset) + MIN_BLOCK_HEIGHT);
    height = (ending.get(offset) ?? []).reduce(roomFor, height + (offset - before) * pixelsPerByte);
    heights.set((before = offset), height);
  }
  return heights;
}

function drawColumn(pass) {
  const time = h("span.time", longestTime > 0 && styled(h("i"), { height: timeShare(pass) }));
  const barriers = h("span.faint", pass.barriers.length + pass.releases.length || "·");
  return standsFor(pass, h(`button.column.${pass.work}`, h("span.cut", pass.name), time, barriers));
}

function drawBlock(resource, heights, columnWidth) {
  const { offset, bytes: size, first_pass: first, last_pass: last } = resource.memory;
  const [height, width] = [heights.get(offset + size) - heights.get(offset), (last + 1 - first) * columnWidth];
  const block = h("button.block", h("span.cut", resource.name));
  block.classList.toggle("tall", height > width && width < 90);
  block.title = `${resource.name}\n${sizeAndFormat(resource)}, ${bytes(size)}`;
  return standsFor(resource, styled(block, {
    left: `${(100 * first) / ranPasses.length}%`,
    width: `${(100 * (last + 1 - first)) / ranPasses.length}%`,
    top: `${heights.get(offset)}px`,
    height: `${height}px`,
    "--hue": (210 + resource.index * 47) % 360,
  }));
}
