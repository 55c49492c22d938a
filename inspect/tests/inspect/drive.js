// Runs after the page's own script. It uses the page as a person would, and leaves what it saw in an attribute.

{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const open = (name) => document.querySelector(`#tabs [name=${name}]`).click();
  const press = (target, key) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const overlaps = (selector) => {
    const boxes = all(selector).map((element) => element.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    return boxes.filter((a, index) => boxes.slice(0, index).some((b) => meet(a, b))).length;
  };
  const seen = { errors: [] };
  window.onerror = (message) => seen.errors.push(message);

  seen.overview = texts("#details")[0];
  seen.nodes = texts(".node b");
  seen.width = document.querySelector(".canvas").getBoundingClientRect().width;
  seen.edges = all(".edge").length;
  seen.fused = [texts(".node.fused b"), all(".edge.fused").length];
  seen.faulty = texts(".node.faulty b");
  seen.nodes_overlapping = overlaps(".node");
  seen.headings = all(".node").slice(0, 20).map((node) => (node.click(), texts("#details h2")[0]));

  const search = document.querySelector("#search");
  search.value = seen.nodes.at(-23)?.toUpperCase() ?? seen.nodes[1];
  search.dispatchEvent(new Event("input"));
  press(search, "Enter");
  const found = document.querySelector(".node.selected").getBoundingClientRect();
  seen.found = [texts("#details h2")[0], found.top > 0 && found.bottom < innerHeight];
  search.value = "";
  document.querySelector(".tools input").click();
  seen.isolated = all(".node").length;

  open("memory");
  seen.blocks = all(".block").length;
  seen.blocks_overlapping = overlaps(".block");
  document.querySelector('.block[data-key="resource-20"]')?.click();
  seen.sharing = all(".block.related").map((block) => Number(block.dataset.key.split("-")[1])).sort((a, b) => a - b);

  for (const name of ["passes", "resources", "barriers", "rewrites"]) {
    open(name);
    all(`#${name}-view th`).forEach((head) => head.click());
    seen[name] = texts(`#${name}-view tbody tr`);
  }
  open("pictures");
  window.onload = () => {
    seen.pictures = all(".picture img").filter((image) => image.naturalWidth > 0).length;
    seen.injected = all("[onerror], marquee").length;
    document.documentElement.dataset.seen = btoa(unescape(encodeURIComponent(JSON.stringify(seen))));
    document.body.replaceChildren();
  };
}
