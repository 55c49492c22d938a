// The frame's data with its cross-references, and the helpers that every view uses.

const frame = JSON.parse(document.getElementById("data").textContent);
const passes = frame.passes.map((pass, index) => ({
  ...pass, index, key: `pass-${index}`, ran: ["ran", "merged"].includes(pass.fate), pictures: [], rewrites: [], fused: [],
}));
const resources = frame.resources.map((resource, index) => ({
  ...resource, index, key: `resource-${index}`, isResource: true, pictures: [], users: [],
}));
const rewrites = frame.rewrites;
const ordered = [...passes].sort((a, b) => a.declared - b.declared || a.index - b.index);
const ranPasses = passes.filter((pass) => pass.ran);
const longestTime = passes.reduce((most, pass) => Math.max(most, pass.gpu_ms ?? 0), 0);
const isFaulty = (picture) => picture.nans + picture.infinities > 0;
const faults = frame.thumbnails.filter(isFaulty);

for (const picture of frame.thumbnails) {
  picture.owner = passes[picture.pass] ?? resources[picture.resource];
  passes[picture.pass]?.pictures.push(picture);
  resources[picture.resource].pictures.push(picture);
}
for (const pass of passes) {
  new Set([...pass.reads, ...pass.writes]).forEach((index) => resources[index].users.push(pass));
}
// A declared pass may have become several. The first of them reads for it, and the last writes.
const byDeclared = groupBy(passes.filter((pass) => !pass.added), (pass) => pass.declared);
for (const rewrite of rewrites) {
  const groups = rewrite.declared.map((declared) => byDeclared.get(declared) ?? []);
  groups.flat().forEach((pass) => pass.rewrites.push(rewrite));
  rewrite.members = groups.map((group, index) => group.at(index ? 0 : -1));
  if (rewrite.kind === "fusion" && rewrite.done) rewrite.members[1]?.fused.push(rewrite.members[0]);
}
for (const pass of ordered) {
  // What a fused pass would have read is drawn as its own, though the pass that took it over reads it.
  const taken = pass.fused.flatMap((member) => member.taken);
  const isTaken = (input) => taken.some((other) => other.pass === input.pass && other.resource === input.resource);
  const handed = pass.fused.map((member) => ({ pass: member.index, resource: member.writes[0] }));
  const isHanded = (input) => pass.fused.includes(passes[input.pass]);
  pass.taken = [...new Set([...taken, ...pass.inputs])];
  pass.sources = [...pass.inputs.filter((input) => !isTaken(input) && !isHanded(input)), ...handed];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  }
  return groups;
}

const readersOf = (pass) => passes.filter((other) => other.sources.some((input) => input.pass === pass.index));

/** The other transients that lie on any of a resource's bytes. */
function sharers(resource) {
  const own = resource.memory;
  const overlaps = ({ heap, offset, bytes }) =>
    heap === own.heap && offset < own.offset + own.bytes && own.offset < offset + bytes;
  return own ? resources.filter((other) => other !== resource && other.memory && overlaps(other.memory)) : [];
}

/** `h("b.bad", "text")`. Strings always become text nodes, and absent children are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  children.flat(Infinity).filter((child) => child != null && child !== false).forEach((child) => element.append(child));
  return element;
}

function styled(element, style) {
  Object.entries(style).forEach(([name, value]) => element.style.setProperty(name, value));
  return element;
}

/** Makes an element stand for a pass or a resource: a click selects that, and a selection or search marks it. */
function standsFor(item, element) {
  element.dataset.key = item.key;
  element.title ||= item.name;
  return element;
}

function link(item) {
  const element = h("button.link", item.name || "(no name)");
  element.dataset.go = item.key;
  return element;
}

function button(text, action) {
  return Object.assign(h("button", text), { onclick: action });
}

function image(picture) {
  const element = picture?.picture?.startsWith("data:image/png") && h("img");
  return element && Object.assign(element, { src: picture.picture, alt: "" });
}

const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const brief = (number) => String(Number(number.toPrecision(3)));
const milliseconds = (time) => (time == null ? "" : time < 1 ? `${brief(time * 1000)} µs` : `${brief(time)} ms`);
const timeShare = (pass) => `${longestTime > 0 ? (100 * (pass.gpu_ms ?? 0)) / longestTime : 0}%`;
const workName = (pass) => pass.work.replace("_", " ");
const sizeAndFormat = (resource) => [resource.size, resource.format].filter(Boolean).join(" ");
const outcome = (rewrite) => h(rewrite.done ? "span.good" : "span", `${rewrite.kind} ${rewrite.done ? "done" : "refused"}`);

function bytes(number) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(number, 1)) / 10));
  return `${Number((number / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function faultWords(picture) {
  const parts = [[picture.nans, "NaN"], [picture.infinities, "infinite"]].filter(([number]) => number > 0);
  return parts.map(([number, word]) => count(number, word, word)).join(", ");
}

function pictureName(picture) {
  const part = [picture.mip > 0 && `mip ${picture.mip}`, picture.layer > 0 && `layer ${picture.layer}`];
  return [resources[picture.resource].name, ...part.filter(Boolean)].join(", ");
}
