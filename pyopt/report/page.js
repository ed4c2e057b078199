"use strict";
// Text from the input reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const { nodes, arrows } = JSON.parse(byId("data").textContent);
const panes = [byId("before"), byId("after")];
const isInput = (id) => id.startsWith("i");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function onActivate(rows, action) {
  for (const row of rows) {
    row.onclick = () => action(row);
    row.onkeydown = (event) => event.key === "Enter" && action(row);
  }
}

// Zooming and panning.

const SMALLEST_READABLE_SCALE = 0.95;
const scales = new Map();

function zoom(pane, scale) {
  const x = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
  const y = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
  scales.set(pane, scale);
  for (const svg of pane.querySelectorAll("svg")) {
    svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
    svg.style.height = `${svg.viewBox.baseVal.height * scale}px`;
  }
  pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
}

function fittingScale(pane) {
  const widths = [...pane.querySelectorAll("svg")].map((svg) => svg.viewBox.baseVal.width);
  return Math.min(1.2, (pane.clientWidth - 20) / Math.max(1, ...widths));
}

function reveal(id) {
  const pane = byId(id)?.closest(".pane");
  if (!pane) return;
  const box = byId(id).getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const offset = (low, high) =>
    box[low] > frame[low] + 20 && box[high] < frame[high] - 20 ? 0 : (box[low] + box[high] - frame[low] - frame[high]) / 2;
  pane.scrollBy(offset("left", "right"), offset("top", "bottom"));
}

for (const pane of panes) {
  zoom(pane, Math.max(SMALLEST_READABLE_SCALE, fittingScale(pane)));
  pane.scrollTop = 0;
  pane.onpointermove = (event) => event.buttons === 1 && pane.scrollBy(-event.movementX, -event.movementY);
  pane.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(pane, scales.get(pane) * (event.deltaY < 0 ? 1.1 : 1 / 1.1));
  };
}
byId("zoom-in").onclick = () => panes.forEach((pane) => zoom(pane, scales.get(pane) * 1.3));
byId("zoom-out").onclick = () => panes.forEach((pane) => zoom(pane, scales.get(pane) / 1.3));
byId("zoom-fit").onclick = () => panes.forEach((pane) => zoom(pane, fittingScale(pane)));

// Choosing a kernel.

function link(id, reason) {
  const button = element("button", element("code", nodes[id].value), " ", nodes[id].gist);
  if (reason) button.append(element("small", reason));
  button.onclick = () => choose(id);
  return button;
}

function inspect(id, relatives) {
  const node = nodes[id];
  const missed = Object.values(arrows).filter((arrow) => !arrow.applied);
  const lists = {
    "Not fused with its producers": missed.filter(({ to }) => to === id).map(({ from, reason }) => link(from, reason)),
    "Not fused into its consumers": missed.filter(({ from }) => from === id).map(({ to, reason }) => link(to, reason)),
    [isInput(id) ? "Became" : "Made from"]: relatives.filter((other) => isInput(other) !== isInput(id)).map((other) => link(other)),
    [isInput(id) ? "In the input" : "In the output"]: [element("pre", node.text)],
  };
  byId("inspector").replaceChildren(
    element("h2", node.value, " ", node.gist),
    ...node.places.map((place) => element("p", element("small", place))),
    element("dl", ...node.cost.map(([name, figure]) => element("div", element("dt", name), element("dd", figure)))),
    ...Object.entries(lists).flatMap(([title, items]) => (items.length ? [element("h3", title), ...items] : [])),
  );
}

function choose(id) {
  const relatives = Object.keys(nodes).filter((other) => nodes[other].kernel === nodes[id].kernel);
  for (const old of document.querySelectorAll(".node.chosen")) old.classList.remove("chosen");
  for (const other of relatives) byId(other)?.classList.add("chosen");
  reveal(relatives.findLast((other) => isInput(other) !== isInput(id)));
  reveal(id);
  inspect(id, relatives);
}

for (const shape of document.querySelectorAll(".node")) {
  const [id] = shape.id.split("-"); // The start of an arrow that was cut short stands for its tail.
  if (!nodes[id]) continue;
  shape.classList.add("known");
  shape.onclick = () => choose(id);
}
for (const shape of document.querySelectorAll(".edge")) {
  const arrow = arrows[shape.id];
  if (!arrow) continue;
  shape.classList.add(arrow.applied ? "applied" : "missed");
  shape.appendChild(document.createElementNS(shape.namespaceURI, "title")).append(`${arrow.outcome}: ${arrow.reason}`);
  shape.onclick = () => choose(arrow.to);
}

onActivate(document.querySelectorAll("tr[data-node]"), (row) => {
  const id = row.dataset.node || row.dataset.from;
  if (!id) return;
  choose(id);
  byId("graphs").scrollIntoView();
});

let findings = 0;
byId("find").oninput = () => (findings = 0);
byId("find").onkeydown = ({ key, target }) => {
  if (key !== "Enter") return;
  const query = target.value.trim();
  const matches = ({ value, gist, places }) =>
    query.startsWith("%") ? value === query : gist.includes(query) || places.some((place) => place.includes(`${query}:`));
  const found = Object.keys(nodes).filter((id) => matches(nodes[id]));
  target.classList.toggle("unmatched", !found.length);
  if (found.length) choose(found[findings++ % found.length]);
};

// Filtering remarks.

const remarks = [...byId("remark-list").rows];
const verdictOf = (row) => `${row.cells[1].textContent}: ${row.cells[2].textContent}`;

function filterRemarks() {
  const reason = document.querySelector("#reasons .chosen");
  const query = byId("filter").value.trim();
  for (const row of remarks) {
    row.hidden = !row.textContent.includes(query) || (reason !== null && verdictOf(row) !== verdictOf(reason));
  }
  byId("shown").textContent = `${remarks.filter((row) => !row.hidden).length} of ${remarks.length}`;
}

byId("filter").oninput = filterRemarks;
onActivate(byId("reasons").rows, (chosen) => {
  for (const row of byId("reasons").rows) row.classList.toggle("chosen", row === chosen && !row.matches(".chosen"));
  filterRemarks();
});
filterRemarks();

// The page opens on the kernel that most deserves a look.
const dearest = document.querySelector("#dearest [data-node]")?.dataset.node;
if (dearest) choose(dearest);
