"use strict";
// Text from the input reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const { nodes, arrows, parts } = JSON.parse(byId("data").textContent);
const panes = [byId("before"), byId("after")];
const isInput = (id) => id.startsWith("i");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Makes the items one tab stop. The arrow keys move among them, and Enter or Space acts as a click does.
function makeList(items, action) {
  items = [...items];
  let stop = null;
  const moveStop = (item) => {
    stop?.setAttribute("tabindex", -1);
    item?.setAttribute("tabindex", 0);
    stop = item;
  };
  for (const item of items) {
    item.setAttribute("tabindex", -1);
    item.onclick = () => {
      moveStop(item);
      action(item);
    };
    item.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const shown = items.filter((other) => !other.hidden);
      const at = shown.indexOf(item);
      const next = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: shown.length - 1 }[event.key];
      if (event.key === "Enter" || event.key === " ") item.onclick();
      else if (next === undefined) return;
      else if (shown[next]) {
        moveStop(shown[next]);
        stop.focus();
      }
      event.preventDefault();
    };
  }
  moveStop(items[0]);
  return moveStop;
}

// Searching. Every word must match, in either case: %name and :line whole, and anything else as part of the text.

const wordsOf = (input) => input.value.toLowerCase().split(/[\s,]+/).filter(Boolean);
const lineIn = (word) => Number(/^:(\d+):?$/.exec(word)?.[1]);
const inputLines = Object.keys(nodes).filter(isInput).map((id) => nodes[id].line);

function matcher(word) {
  if (word.startsWith("%")) return ({ names }) => names.some((name) => name.toLowerCase() === word);
  if (!lineIn(word)) return ({ text }) => text.toLowerCase().includes(word);
  // A line inside an op's body, or after it, means that op.
  const start = inputLines.reduce((best, line) => (line <= lineIn(word) && line > best ? line : best), 0);
  return ({ lines }) => lines.includes(start) || lines.includes(lineIn(word));
}

function search(input) {
  const matchers = wordsOf(input).map(matcher);
  return (entry) => matchers.every((matches) => matches(entry));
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

for (const node of Object.values(nodes)) Object.assign(node, { became: [], incoming: [], outgoing: [] });
for (const id in parts) parts[id].forEach((part) => nodes[part].became.push(id));
for (const arrow of Object.values(arrows)) {
  nodes[arrow.from].outgoing.push(arrow);
  nodes[arrow.to].incoming.push(arrow);
}
const inOrder = (ids) => [...ids].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const counterparts = (id) => inOrder(isInput(id) ? nodes[id].became : parts[id]);

function link(id, reason) {
  const button = element("button", element("code", nodes[id].value), " ", nodes[id].gist);
  if (reason) button.append(element("small", reason));
  button.dataset.node = id;
  return button;
}

function inspect(id) {
  const node = nodes[id];
  const missed = (list, end) => list.filter((arrow) => !arrow.applied).map((arrow) => link(arrow[end], arrow.reason));
  const copied = (part) => !isInput(id) && nodes[part].became.length > 1 && nodes[part].value !== node.value;
  const lists = {
    "Not fused with its producers": missed(node.incoming, "from"),
    "Not fused into its consumers": missed(node.outgoing, "to"),
    [isInput(id) ? "Became" : "Made from"]: counterparts(id).map((other) => link(other, copied(other) && "also in another kernel")),
    [isInput(id) ? "In the input" : "In the output"]: [element("pre", node.text)],
  };
  const hadFocus = byId("inspector").contains(document.activeElement);
  byId("inspector").replaceChildren(
    element("h2", node.value, " ", node.gist),
    ...node.places.map((place) => element("p", element("small", place))),
    element("dl", ...node.cost.map(([name, figure]) => element("div", element("dt", name), element("dd", figure)))),
    ...Object.entries(lists).flatMap(([title, items]) => (items.length ? [element("h3", title), ...items] : [])),
  );
  const buttons = byId("inspector").querySelectorAll("button");
  makeList(buttons, (button) => choose(button.dataset.node));
  if (hadFocus) buttons[0]?.focus();
}

const tabStops = new Map();
let shownNode = null;

function choose(id) {
  shownNode = id;
  const kernels = isInput(id) ? counterparts(id) : [id];
  const relatives = [id, ...kernels, ...(kernels.length === 1 ? counterparts(kernels[0]) : [])];
  for (const old of document.querySelectorAll(".node.chosen")) old.classList.remove("chosen");
  for (const other of relatives) byId(other)?.classList.add("chosen");
  for (const shown of [counterparts(id).at(-1), id].filter(byId)) {
    reveal(shown);
    tabStops.get(byId(shown).closest(".pane"))(byId(shown));
  }
  inspect(id);
}

for (const pane of panes) {
  const shapes = inOrder(Object.keys(nodes)).map(byId).filter((shape) => shape && pane.contains(shape));
  for (const shape of shapes) {
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", `${nodes[shape.id].value} ${nodes[shape.id].gist}`);
  }
  tabStops.set(pane, makeList(shapes, (shape) => choose(shape.id)));
}
for (const shape of document.querySelectorAll(".node")) {
  const [id] = shape.id.split("-"); // The start of an arrow that was cut short stands for its tail.
  if (!nodes[id]) continue;
  shape.classList.add("known");
  shape.onclick ??= () => choose(id);
}
for (const shape of document.querySelectorAll(".edge")) {
  const arrow = arrows[shape.id];
  if (!arrow) continue;
  shape.classList.add(arrow.applied ? "applied" : "missed");
  shape.appendChild(document.createElementNS(shape.namespaceURI, "title")).append(`${arrow.outcome}: ${arrow.reason}`);
  shape.onclick = () => choose(arrow.to);
}

// A row leads up to the graphs, and Back returns to it.

const rowsLeft = [];

function follow(row) {
  const id = row.dataset.node || row.dataset.from;
  if (!id) return;
  history.replaceState({ node: shownNode, row: rowsLeft.push(row) - 1 }, "");
  history.pushState({ node: id }, "", "#graphs");
  choose(id);
  byId("graphs").scrollIntoView();
  byId(id)?.focus({ preventScroll: true });
}

window.onpopstate = ({ state }) => {
  if (nodes[state?.node]) choose(state.node);
  rowsLeft[state?.row]?.focus({ preventScroll: true });
};
makeList(document.querySelectorAll("#dearest [data-node]"), follow);

// Finding kernels.

function entryOfNode(id) {
  const { value, gist, kind, text, line, places, incoming } = nodes[id];
  const remarks = incoming.map(({ applied, outcome, reason }) => `${applied ? "applied" : "missed"} ${outcome}: ${reason}`);
  return { names: [value], lines: [line], text: [gist, kind, text, ...places, ...remarks].join("\n") };
}

let stepsTaken = 0;

function findKernels(step) {
  const matches = search(byId("find"));
  const found = wordsOf(byId("find")).length ? Object.keys(nodes).filter((id) => matches(entryOfNode(id))) : null;
  byId("find").classList.toggle("unmatched", found?.length === 0);
  stepsTaken = step && found?.length ? (stepsTaken % found.length) + 1 : 0;
  if (stepsTaken) choose(found[stepsTaken - 1]);
  const before = found?.filter(isInput).length;
  const counts = found && `${found.length} found: ${before} before, ${found.length - before} after`;
  byId("found").textContent = !found ? "" : stepsTaken ? `${stepsTaken} of ${counts}` : counts;
}

byId("find").oninput = () => findKernels(false);
byId("find").addEventListener("keydown", ({ key }) => key === "Enter" && findKernels(true));

// Filtering remarks.

const remarks = [...byId("remark-list").rows];
const moveRemarkStop = makeList(remarks, follow);
const verdictOf = (row) => `${row.cells[1].textContent}: ${row.cells[2].textContent}`;

function entryOfRemark(row) {
  const ends = [nodes[row.dataset.node], nodes[row.dataset.from]].filter(Boolean);
  const cells = [...row.cells].map((cell) => cell.textContent);
  return {
    names: [...row.querySelectorAll("code")].map((name) => name.textContent),
    lines: [parseInt(cells[0]), ...ends.map((end) => end.line)],
    text: [...cells, row.dataset.words, ...ends.map((end) => `${end.gist}\n${end.text}`)].join("\n"),
  };
}

function filterRemarks() {
  const reason = document.querySelector("#reasons .chosen");
  const matches = search(byId("filter"));
  for (const row of remarks) {
    row.hidden = !matches(entryOfRemark(row)) || (reason !== null && verdictOf(row) !== verdictOf(reason));
  }
  const shown = remarks.filter((row) => !row.hidden);
  moveRemarkStop(shown[0]);
  byId("shown").textContent = `${shown.length} of ${remarks.length}`;
}

byId("filter").oninput = filterRemarks;
makeList(byId("reasons").rows, (reason) => {
  for (const row of byId("reasons").rows) row.classList.toggle("chosen", row === reason && !row.matches(".chosen"));
  filterRemarks();
});
filterRemarks();

// The page opens on the kernel that most deserves a look.
const dearest = document.querySelector("#dearest [data-node]")?.dataset.node;
if (dearest) choose(dearest);
