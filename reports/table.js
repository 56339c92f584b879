// @ts-check
// Sorts and searches a staff page's table of students. The address's fragment holds the search and the order,
// so that Back, a reload and a bookmark all return to the same view.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.getElementById("table"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const headings = Array.from(table.rows[0].cells);
const rows = Array.from(table.tBodies[0].rows);

const sortOrder = new Intl.Collator("en", { numeric: true });
const sameBaseLetter = new Intl.Collator("en", { sensitivity: "base" });
const plainSpellings = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AE", "OE"];

/**
 * The text without case and accents. Unicode cannot decompose letters such as Ø and Ł, but its collation knows
 * their base letters.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  return text
    .normalize("NFD")
    .toUpperCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^\0-\x7f]/gu, (letter) => plainSpellings.find((plain) => sameBaseLetter.compare(letter, plain) === 0) ?? letter);
}

const rowTexts = rows.map((row) => folded([row.dataset.search, ...Array.from(row.cells, (cell) => cell.textContent)].join(" ")));

/** @returns {void} */
function filterRows() {
  const words = folded(search.value).split(/\s+/);
  rows.forEach((row, index) => {
    row.hidden = !words.every((word) => rowTexts[index].includes(word));
  });
  shown.value = search.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
}

/**
 * A number's cell has its value in data-sort. A cell without a value, such as an excused task's, is neither high
 * nor low, so it comes last in either order.
 * @param {HTMLTableCellElement} heading
 * @param {boolean} isDescending
 * @returns {void}
 */
function sortRows(heading, isDescending) {
  const isNumber = heading.classList.contains("number");
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: (cell.dataset.sort ?? cell.textContent ?? "").trim() };
  });
  keyed.sort((a, b) => {
    if (!a.key || !b.key) return Number(!a.key) - Number(!b.key);
    return (isDescending ? -1 : 1) * (isNumber ? Number(a.key) - Number(b.key) : sortOrder.compare(a.key, b.key));
  });
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  for (const { row } of keyed) table.tBodies[0].append(row);
}

/** @returns {void} */
function saveView() {
  const view = new URLSearchParams();
  if (search.value) view.set("search", search.value);
  const sorted = headings.find((heading) => heading.hasAttribute("aria-sort"));
  if (sorted) view.set(sorted.getAttribute("aria-sort") ?? "", String(sorted.cellIndex));
  history.replaceState(null, "", `#${view}`);
}

/** @returns {void} */
function restoreView() {
  const view = new URLSearchParams(location.hash.slice(1));
  search.value = view.get("search") ?? "";
  filterRows();
  for (const order of ["ascending", "descending"]) {
    const heading = headings[Number(view.get(order) ?? NaN)];
    if (heading) sortRows(heading, order === "descending");
  }
}

search.addEventListener("input", () => {
  filterRows();
  saveView();
});
for (const heading of headings) {
  heading.addEventListener("click", () => {
    sortRows(heading, heading.getAttribute("aria-sort") === "ascending");
    saveView();
  });
}
restoreView();
