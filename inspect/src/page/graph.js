// The graph of passes.

/** More than this take too long to lay out, so the graph shows those around the selected one. */
const MAX_NODES = 1500;

const isIdle = (item) => item.ran === false && item.fate !== "fused";

function graphView() {
  const scroll = h("div.scroll");
  const notice = h("span");
  const isolate = Object.assign(h("input"), { type: "checkbox", onchange: () => select(selection) });
  let [shown, canvas, size, zoom, edges] = [[], null, null, 1, []];

  const setZoom = (wanted) => {
    const centre = [scroll.scrollLeft + scroll.clientWidth / 2, scroll.scrollTop + scroll.clientHeight / 2];
    const factor = Math.min(2, Math.max(0.05, wanted)) / zoom;
    canvas.style.zoom = zoom *= factor;
    scroll.scrollTo(centre[0] * factor - scroll.clientWidth / 2, centre[1] * factor - scroll.clientHeight / 2);
  };
  const fit = () => setZoom(Math.min(1, scroll.clientWidth / size.width, scroll.clientHeight / size.height));
  scroll.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    setZoom(zoom * 1.002 ** -event.deltaY);
  };
  scroll.onpointermove = (event) => {
    if (event.buttons === 1 && event.target !== scroll) scroll.scrollBy(-event.movementX, -event.movementY);
  };

  function update(item) {
    const pass = item?.isResource ? item.users[0] : item;
    let wanted = isolate.checked && pass ? lineage(pass) : ordered;
    if (wanted.length > MAX_NODES) {
      const start = Math.floor(Math.max(0, wanted.indexOf(pass)) / MAX_NODES) * MAX_NODES;
      wanted = wanted.slice(start, start + MAX_NODES);
    }
    notice.textContent = wanted.length < passes.length ? `${wanted.length} of ${passes.length} passes` : "";
    if (!canvas || wanted.length !== shown.length || wanted.some((pass, index) => pass !== shown[index])) {
      shown = wanted;
      ({ canvas, size, edges } = drawGraph(shown));
      canvas.style.zoom = zoom;
      scroll.replaceChildren(canvas);
    }
    for (const { path, from, to, carries } of edges) {
      path.classList.toggle("related", [from.item, to.item, ...carries].includes(item));
    }
  }

  const kinds = [...new Set(ranPasses.map((pass) => pass.work))];
  const tools = h(
    "div.tools",
    h("span", button("−", () => setZoom(zoom / 1.3)), " ", button("+", () => setZoom(zoom * 1.3)), " ", button("Fit", fit)),
    h("label", isolate, " Only what the selection feeds or needs"),
    kinds.map((work) => h(`span.swatch.${work}`, workName({ work }))),
    passes.some((pass) => pass.fate === "fused") && h("span.swatch.fused", "fused"),
    notice,
  );
  const open = () => {
    setZoom(Math.max(0.7, Math.min(1, scroll.clientWidth / size.width)));
    canvas.querySelector(".node")?.scrollIntoView({ block: "center", inline: "center" });
  };
  return { parts: [tools, scroll], update, open };
}

/** The passes that `pass` needs, and those that need it. */
function lineage(pass) {
  const [needed, fed] = [new Set([pass]), new Set([pass])];
  for (const other of [...ordered].reverse()) {
    if (needed.has(other)) other.sources.forEach((input) => needed.add(passes[input.pass]));
  }
  for (const other of ordered) {
    if (other.sources.some((input) => fed.has(passes[input.pass]))) fed.add(other);
  }
  return ordered.filter((other) => needed.has(other) || fed.has(other));
}

function drawGraph(shown) {
  const [nodes, edges] = [new Map(), []];
  for (const pass of shown) {
    const to = { item: pass };
    for (const [source, inputs] of groupBy(pass.sources, (input) => passes[input.pass] ?? resources[input.resource])) {
      if (source.isResource && !nodes.has(source)) nodes.set(source, { item: source });
      const carries = inputs.map((input) => resources[input.resource]);
      if (nodes.has(source)) edges.push({ from: nodes.get(source), to, carries });
    }
    nodes.set(pass, to);
  }
  const size = layOut([...nodes.values()], edges);

  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const lines = svg("svg");
  for (const arriving of groupBy(edges, (edge) => edge.to).values()) {
    arriving.sort((a, b) => a.points.at(-2).x - b.points.at(-2).x);
    arriving.forEach((edge, index) => {
      const shift = (index - (arriving.length - 1) / 2) * Math.min(16, (NODE.width - 40) / arriving.length);
      edge.path = lines.appendChild(svg("path"));
      edge.path.setAttribute("class", edge.to.item.fused.includes(edge.from.item) ? "edge fused" : isIdle(edge.to.item) ? "edge idle" : "edge");
      edge.path.setAttribute("d", route(edge.points, shift));
      edge.path.appendChild(svg("title")).textContent = edge.carries.map((resource) => resource.name).join(", ");
    });
  }
  const canvas = h("div.canvas", lines, [...nodes.values()].map(drawNode));
  return { canvas: styled(canvas, { width: `${size.width}px`, height: `${size.height}px` }), size, edges };
}

function route(points, shift) {
  const steps = points.slice(1).map((point, index) => {
    const [isLast, middle] = [index === points.length - 2, point.y - GAP.down / 2];
    const x = point.x + (isLast ? shift : 0);
    const curve = `C${points[index].x} ${middle} ${x} ${middle - 5} ${x} ${point.y - 4}`;
    return isLast ? `${curve}v3m-3.5 -4l3.5 4l3.5 -4` : `${curve}V${point.y + NODE.height}`;
  });
  return `M${points[0].x} ${points[0].y + NODE.height}${steps.join("")}`;
}

function drawNode({ item, x, y }) {
  const pictures = item.pictures.filter((picture) => picture.owner === item);
  const fault = pictures.find(isFaulty);
  const barriers = item.barriers?.length > 0 && count(item.barriers.length, "barrier");
  const lines = item.isResource
    ? [sizeAndFormat(item), "from outside"]
    : [
        item.writes.length ? `→ ${item.writes.map((index) => resources[index].name).join(", ")}` : workName(item),
        [item.fate !== "ran" && item.fate, milliseconds(item.gpu_ms), barriers].filter(Boolean).join(" · "),
      ];
  const node = h(
    `button.node.${item.work ?? "outside"}`,
    image(fault ?? pictures[0]),
    h("span", h("b.cut", item.name), h("small.cut", lines[0]), fault ? h("small.cut.bad", faultWords(fault)) : h("small.cut", lines[1])),
    item.ran && styled(h("i.share"), { width: timeShare(item) }),
  );
  node.classList.toggle("idle", isIdle(item));
  node.classList.toggle("fused", item.fate === "fused");
  node.classList.toggle("faulty", Boolean(fault));
  const place = { left: x - NODE.width / 2, top: y, ...NODE };
  return standsFor(item, styled(node, Object.fromEntries(Object.entries(place).map(([side, at]) => [side, `${at}px`]))));
}
