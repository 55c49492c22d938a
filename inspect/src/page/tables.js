// The views that are lists.

/** A column is `[title, cell, number]`. It sorts by the number, greatest first, or else by the cell's text. */
function table(items, columns, ownerOf, emptyWords) {
  if (!items.length) return { parts: [h("p.empty", emptyWords)] };
  const rows = items.map((item) => {
    const row = h("tr", columns.map(([, cell, number]) => h(number ? "td.number" : "td", cell(item))));
    return { item, row: ownerOf(item) ? standsFor(ownerOf(item), row) : row };
  });
  const body = h("tbody", rows.map(({ row }) => row));
  const heads = columns.map(([title, , number], index) => {
    const text = ({ row }) => row.children[index].textContent;
    const order = (a, b) => (number ? number(b.item) - number(a.item) : text(a).localeCompare(text(b)));
    const onclick = () => [...rows].sort(order).forEach(({ row }) => body.append(row));
    return Object.assign(h("th", title), { onclick, title: "Sort" });
  });
  return { parts: [h("div.scroll", h("table", h("thead", h("tr", heads)), body))] };
}

function passesView() {
  const meter = (pass) => h(`span.meter.${pass.work}`, styled(h("i"), { width: timeShare(pass) }));
  return table(passes, [
    ["#", (pass) => (pass.ran ? pass.index + 1 : ""), (pass) => -pass.index],
    ["Pass", (pass) => link(pass)],
    ["Work", (pass) => h(`span.swatch.cut.${pass.work}`, workName(pass))],
    ["Fate", (pass) => pass.fate],
    ["GPU time", (pass) => pass.gpu_ms != null && [meter(pass), milliseconds(pass.gpu_ms)], (pass) => pass.gpu_ms ?? -1],
    ["Barriers", (pass) => pass.barriers.length || "", (pass) => pass.barriers.length],
    ["Why", (pass) => pass.reasons.map((reason) => h("div.faint", reason))],
  ], (pass) => pass, "This frame has no passes.");
}

function resourcesView() {
  return table(resources, [
    ["Resource", (resource) => link(resource)],
    ["Size", (resource) => resource.size],
    ["Format", (resource) => resource.format],
    ["Memory", ({ memory }) => memory && bytes(memory.bytes), ({ memory }) => memory?.bytes ?? 0],
    ["Heap", ({ memory }) => memory && `${memory.heap} at ${bytes(memory.offset)}`, ({ memory }) => -(memory?.heap ?? 1e9)],
    ["Why it shares no memory", (resource) => h("span.faint", resource.reason)],
  ], (resource) => resource, "This frame has no resources.");
}

function barrierTarget({ resource, part, handover }) {
  const more = [part, handover && `queue ${handover}`].filter(Boolean).map((words) => `, ${words}`);
  return [resource == null ? "all memory" : link(resources[resource]), h("span.faint", more)];
}

function barriersView() {
  const at = (barriers, when, pass) => barriers.map((barrier) => ({ ...barrier, when, pass }));
  const barriers = [
    ...at(frame.opening_barriers, "at the start"),
    ...ranPasses.flatMap((pass) => [...at(pass.barriers, "before ", pass), ...at(pass.releases, "after ", pass)]),
    ...at(frame.closing_barriers, "at the end"),
  ];
  return table(barriers, [
    ["When", ({ when, pass }) => [h("span.faint", when), pass && link(pass)]],
    ["On", barrierTarget],
    ["What must finish", (barrier) => barrier.before],
    ["What must wait", (barrier) => barrier.after],
  ], (barrier) => barrier.pass ?? resources[barrier.resource], "This frame needs no barriers.");
}

function rewritten({ passes: names, members }) {
  return names.map((name, index) => [index > 0 && " → ", members[index] ? link(members[index]) : name]);
}

function rewritesView() {
  return table(rewrites, [
    ["Rewrite", (rewrite) => h("span.cut", outcome(rewrite))],
    ["Passes", rewritten],
    ["Why", (rewrite) => rewrite.reason],
  ], (rewrite) => rewrite.members[0], "No fusion or promotion was considered for this frame.");
}

function picturesView() {
  if (!frame.thumbnails.length) return { parts: [h("p.empty", "No pictures were taken.")] };
  const card = (picture) => standsFor(picture.owner, h(
    "button.picture",
    image(picture) || h("small", picture.note),
    h("b.cut", pictureName(picture)),
    h("small.cut", picture.pass == null ? "from before the frame" : `after ${picture.owner.name}`),
    isFaulty(picture) && h("small.cut.bad", faultWords(picture)),
  ));
  const key = (color, words) => styled(h("span.swatch", words), { "--work": color });
  const tools = h("div.tools", key("#f0f", "NaN"), key("#0ff", "infinity"), "Every texel is checked, at full size.");
  return { parts: [tools, h("div.scroll.gallery", frame.thumbnails.map(card))] };
}
