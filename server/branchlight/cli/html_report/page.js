"use strict";

const index = document.getElementById("index");
const view = document.getElementById("view");
const title = document.title;
const all = (selector, within) => [...within.querySelectorAll(selector)];
const numbers = (list) => (list ? list.split(" ").map(Number) : []);
const views = new Map(all("script[data-file]", document).map((each) => [each.dataset.file, each]));
let indexScroll = 0;

function fileInAddress() {
  try {
    return views.get(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return undefined; // a stray percent sign
  }
}

function show() {
  const file = fileInAddress();
  if (!index.hidden) indexScroll = scrollY;
  index.hidden = Boolean(file);
  view.hidden = !file;
  view.innerHTML = file ? file.textContent : "";
  document.title = file ? `${view.querySelector("h1").textContent}: ${title}` : title;
  if (!file) scrollTo(0, indexScroll);
  else step(1);
}

function reveal(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const pane = view.querySelector(".source").getBoundingClientRect();
  if (top < pane.top + 40 || bottom > pane.bottom) element.scrollIntoView({ block: "center" });
}

function step(by) {
  const notes = all(".note", view);
  const at = notes.indexOf(view.querySelector(".note.selected"));
  choose(notes.at((at + by) % notes.length));
}

function choose(note) {
  if (!note) return;
  select(note);
  note.focus({ preventScroll: true });
  reveal(note);
}

/** Shows the picture of a note's method, with the note's path lit. */
function select(note) {
  const top = note.getBoundingClientRect().top;
  for (const each of all(".selected, .lit, .own", view)) each.classList.remove("selected", "lit", "own");
  note.classList.add("selected");
  note.parentElement.scrollTop += note.getBoundingClientRect().top - top; // the last one has folded up
  const figures = all("figure", view);
  const figure = figures[note.dataset.figure];
  for (const each of figures) each.hidden = each !== figure;
  const svg = figure?.querySelector("svg");
  if (!svg) return;
  const { caption, route, own } = note.dataset;
  figure.querySelector("figcaption span").textContent = caption ? `Lit: ${caption}` : "";
  svg.style.minWidth = `${0.7 * svg.viewBox.baseVal.width}px`; // any smaller, and it is better scrolled
  const arrows = all(".arrow", svg);
  for (const place of numbers(route)) arrows[place].classList.add("lit");
  for (const place of numbers(own)) arrows[place].classList.add("own");
  svg.querySelector(".own")?.scrollIntoView({ block: "center", inline: "center" });
}

function clickPicture(part) {
  if (part.matches(".box")) {
    for (const each of all("pre.selected", view)) each.classList.remove("selected");
    const line = all(".source > pre", view)[part.dataset.line - 1];
    line.classList.add("selected");
    reveal(line);
    return;
  }
  const figure = all("figure", view).indexOf(part.closest("figure"));
  const place = all(".arrow", part.closest("svg")).indexOf(part);
  choose(all(`.note[data-figure="${figure}"]`, view).find((note) => numbers(note.dataset.own).includes(place)));
}

function sortBy(head) {
  const column = head.cellIndex;
  const was = head.getAttribute("aria-sort");
  // Names start at A, and figures at the worst.
  const ascending = was ? was === "descending" : column < 2;
  for (const each of all("th", index)) each.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const key = (row) => row.cells[column].dataset.key;
  const compare = (a, b) => (column ? key(a) - key(b) : key(a).localeCompare(key(b)));
  const body = index.querySelector("tbody");
  body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
}

function filterBy(text) {
  const words = text.toLowerCase().split(/\s+/);
  const rows = all("tbody tr", index);
  for (const row of rows) {
    const name = `${row.cells[0].textContent} ${row.querySelector("a").title}`.toLowerCase();
    row.hidden = !words.every((word) => name.includes(word));
  }
  document.getElementById("none").hidden = rows.some((row) => !row.hidden);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  else if (target.dataset.step) step(Number(target.dataset.step));
  else if (target.closest(".box, .arrow")) clickPicture(target.closest(".box, .arrow"));
});
document.addEventListener("keydown", (event) => {
  const by = { n: 1, p: -1 }[event.key];
  if (by && !view.hidden && !event.ctrlKey && !event.metaKey && !event.altKey) step(by);
});
view.addEventListener("focusin", ({ target }) => target.matches(".note") && select(target));
index.addEventListener("input", ({ target }) => filterBy(target.value));
addEventListener("hashchange", show);
history.scrollRestoration = "manual";
show();
