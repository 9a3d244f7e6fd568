"use strict";

const FIRST_ROWS = 12;
const MORE_ROWS = 50;

const find = (id) => document.getElementById(id);
const data = JSON.parse(find("data").textContent);
const tabs = [...find("methods").children];
const view = {
  method: tabs[0]?.value,
  sortBy: "#",
  descending: false,
  query: "",
  rows: FIRST_ROWS,
  opened: new Set(),
};

// Strings become text nodes, so a name is never read as HTML.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) made.append(child);
  return made;
}

const events = () => data.methods[view.method]?.events ?? [];
const colour = (event) => `--colour: var(--${event.name})`;
const percent = (event, c) => Math.round(100 * event.chances[c]) + (event.modelled ? "%" : "%*");
const matches = (name) => view.query !== "" && name.toLowerCase().includes(view.query);
const exact = (name) => name.toLowerCase() === view.query;
const chip = (name) => element(matches(name) ? "mark" : "span", { class: "name", title: name }, name);
const badge = (event, text = "") =>
  element("span", { class: "event", style: colour(event) }, event.name + text);
const reason = (code) =>
  element("div", { class: "why" }, `${code > 0 ? "▲" : "▼"} ${data.phrases[Math.abs(code) - 1]}`);

function likeliest(c) {
  const next = events().filter((event) => event.name !== "alive");
  return next.reduce((best, event) => (event.chances[c] > best.chances[c] ? event : best));
}

// The most important, as many as there is room for, and then whom the search found.
function leaders(c) {
  const room = events().length ? 3 : 10;
  const found = data.members[c].slice(room).filter(matches);
  found.sort((a, b) => exact(b) - exact(a));
  return [...data.members[c].slice(0, room), ...found.slice(0, 2)].map(chip);
}

function mainReason(c) {
  const codes = likeliest(c).reasons[c];
  return codes.length ? reason(codes.find((code) => code > 0) ?? codes[0]) : "";
}

// Each has a title, its CSS classes, what it sorts by, and what a community's cell holds.
function columns() {
  const size = (c) => data.members[c].length;
  const leader = (c) => data.members[c][0];
  const always = [
    { title: "#", kind: "count muted", key: (c) => c, content: (c) => c },
    { title: "size", kind: "count", key: size, highFirst: true, content: size },
    { title: "leading members", kind: "text leaders", key: leader, content: leaders },
  ];
  if (!events().length) return always;
  const chances = events().map((event) => ({
    title: event.name,
    kind: "chance",
    key: (c) => event.chances[c],
    highFirst: true,
    content: (c) => percent(event, c),
    style: (c) => `${colour(event)}; --chance: ${event.chances[c]}`,
  }));
  const verdict = {
    title: "likeliest, and why",
    kind: "text verdict",
    key: (c) => likeliest(c).name,
    content: (c) => [badge(likeliest(c)), mainReason(c)],
  };
  return [...always, ...chances, verdict];
}

function heading(column) {
  const sorted = column.title === view.sortBy;
  const button = element("button", { id: `by-${column.title.split(" ")[0]}` }, column.title);
  button.onclick = () => {
    update({ sortBy: column.title, descending: sorted ? !view.descending : !!column.highFirst });
    find(button.id).focus();
  };
  const order = view.descending ? "descending" : "ascending";
  return element("th", { class: column.kind, "aria-sort": sorted ? order : "none" }, button);
}

function detail(c, width) {
  const explained = events().filter((event) => event.modelled);
  explained.sort((a, b) => b.chances[c] - a.chances[c]);
  const reasons = explained.map((event) =>
    element("div", {}, badge(event, ` ${percent(event, c)}`), event.reasons[c].map(reason)),
  );
  const partner = data.methods[view.method]?.partners[c] ?? -1;
  const facts =
    `Track ${data.tracks[c]}. ` +
    (partner < 0 ? "" : `If it merges, it is likeliest to be with community ${partner}. `) +
    "Its members, by importance:";
  const cell = element(
    "td",
    { class: "text", colspan: width },
    element("div", { class: "reasons" }, reasons),
    element("p", {}, facts),
    element("div", { class: "members" }, data.members[c].map(chip)),
  );
  return element("tr", { class: "detail" }, cell);
}

function row(c, shown) {
  const opened = view.opened.has(c);
  const cells = shown.map((column) =>
    element("td", { class: column.kind, style: column.style?.(c) ?? "" }, column.content(c)),
  );
  const line = element("tr", { id: `community-${c}`, tabindex: 0, "aria-expanded": opened }, cells);
  line.onclick = () => {
    if (!view.opened.delete(c)) view.opened.add(c);
    draw();
    find(line.id).focus({ preventScroll: true });
  };
  line.onkeydown = (press) => press.key === "Enter" && line.click();
  return opened ? [line, detail(c, shown.length)] : [line];
}

// A member with exactly the name sought comes before the longer names that contain it.
function chosen(shown) {
  const column = shown.find((each) => each.title === view.sortBy) ?? shown[0];
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const sign = view.descending ? -1 : 1;
  return data.members
    .map((names, c) => ({ c, names, key: column.key(c), isExact: names.some(exact) }))
    .filter(({ names }) => !view.query || names.some(matches))
    .sort((a, b) => b.isExact - a.isExact || sign * compare(a.key, b.key))
    .map(({ c }) => c);
}

function draw() {
  for (const tab of tabs) tab.setAttribute("aria-pressed", tab.value === view.method);
  for (const part of document.querySelectorAll("[data-method]"))
    part.hidden = part.dataset.method !== view.method;
  const table = find("communities");
  if (!table) return;
  const shown = columns();
  const all = chosen(shown);
  const listed = all.slice(0, view.rows);
  table.tHead.replaceChildren(element("tr", {}, shown.map(heading)));
  table.tBodies[0].replaceChildren(...listed.flatMap((c) => row(c, shown)));
  find("status").textContent = all.length
    ? `Showing ${listed.length} of ${all.length.toLocaleString("en")}.`
    : "No community has such a member.";
  find("more").hidden = listed.length === all.length;
}

function update(change) {
  Object.assign(view, change);
  draw();
}

for (const tab of tabs) tab.onclick = () => update({ method: tab.value });
find("more")?.addEventListener("click", () => update({ rows: view.rows + MORE_ROWS }));
find("search")?.addEventListener("input", ({ target }) =>
  update({ query: target.value.trim().toLowerCase(), rows: FIRST_ROWS }),
);
draw();
