// Tabs, selection and search. The address holds the first two, as in #memory/pass-3.

const VIEWS = {
  graph: graphView, memory: memoryView, passes: passesView, resources: resourcesView,
  barriers: barriersView, rewrites: rewritesView, pictures: picturesView,
};
const byId = (id) => document.getElementById(id);
const itemsByKey = new Map([...passes, ...resources].map((item) => [item.key, item]));
const views = new Map();
let [openName, selection, found] = ["graph", null, []];

/** A view is built when it is first opened. */
function openView(name) {
  openName = name;
  const isNew = !views.has(name);
  if (isNew) {
    const view = VIEWS[name]();
    view.section = Object.assign(h("section", view.parts), { id: `${name}-view` });
    document.querySelector("main").append(view.section);
    views.set(name, view);
  }
  views.forEach((view, other) => (view.section.hidden = other !== name));
  [...byId("tabs").children].forEach((tab) => tab.classList.toggle("open", tab.name === name));
  views.get(name).update?.(selection);
  if (isNew) views.get(name).open?.();
  select(selection);
}

function relatives(item) {
  if (item.isResource) return [...item.users, ...sharers(item)];
  const sources = item.sources.map((input) => passes[input.pass] ?? resources[input.resource]);
  return openName === "graph" ? [...readersOf(item), ...sources] : [...item.reads, ...item.writes].map((index) => resources[index]);
}

function mark(className, items) {
  const keys = new Set(items.map((item) => item.key));
  for (const element of views.get(openName).section.querySelectorAll("[data-key]")) {
    element.classList.toggle(className, keys.has(element.dataset.key));
  }
}

function select(item, scrolls = true) {
  selection = item ?? null;
  const view = views.get(openName);
  view.update?.(selection);
  mark("selected", item ? [item] : []);
  mark("related", item ? relatives(item) : []);
  search();
  const describe = !item ? describeFrame : item.isResource ? describeResource : describePass;
  byId("details").replaceChildren(h("div", describe(item)));
  const element = view.section.querySelector(".selected") ?? view.section.querySelector(".related[data-key]");
  if (scrolls) element?.scrollIntoView({ block: "center", inline: "center" });
  history.replaceState(null, "", `#${openName}${item ? `/${item.key}` : ""}`);
}

function search() {
  const words = byId("search").value.trim().toLowerCase();
  found = words ? [...itemsByKey.values()].filter((item) => item.name.toLowerCase().includes(words)) : [];
  byId("matches").textContent = words && `${count(found.length, "match", "matches")}${found.length ? "; Enter goes to the next" : ""}`;
  views.get(openName).section.classList.toggle("filtered", words !== "");
  // Pictures and barriers stand for their passes, and are found by their resources too.
  mark("found", openName === "memory" || openName === "passes" ? found : [...found, ...found.flatMap((item) => item.users ?? [])]);
}

function followAddress() {
  const [name, key] = location.hash.slice(1).split("/");
  selection = itemsByKey.get(key) ?? null;
  openView(Object.hasOwn(VIEWS, name) ? name : "graph");
}

document.onclick = ({ target }) => {
  const { go, key } = target.closest("[data-go], [data-key]")?.dataset ?? {};
  if (go ?? key) select(itemsByKey.get(go ?? key), Boolean(target.closest("#details")));
};

document.onkeydown = (event) => {
  const next = (items, step) => items[items.includes(selection) ? (items.indexOf(selection) + step + items.length) % items.length : 0];
  const actions = event.target === byId("search")
    ? { Enter: () => select(next(found, event.shiftKey ? -1 : 1) ?? selection) }
    : { ArrowRight: () => select(next(passes, 1)), ArrowLeft: () => select(next(passes, -1)), Escape: () => select(null), "/": () => byId("search").focus() };
  if (Object.hasOwn(actions, event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    actions[event.key]();
  }
};

byId("device").textContent = `${frame.device} · ${frame.driver} · optimize: ${frame.optimize}`;
if (frame.is_provisional) byId("device").append(" · ", h("span.bad", "provisional: kernels were still being built"));
byId("figures").append(...describeFigures().filter(Boolean));
for (const name of Object.keys(VIEWS)) {
  byId("tabs").append(Object.assign(button(name[0].toUpperCase() + name.slice(1), () => openView(name)), { name }));
}
byId("search").oninput = search;
window.onhashchange = followAddress;
followAddress();
