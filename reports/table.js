// @ts-check
// Sorts and searches a page's table of students.
"use strict";

const table = /** @type {HTMLTableElement} */ (document.getElementById("table"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const headings = Array.from(table.rows[0].cells);
const rows = Array.from(table.tBodies[0].rows);

/**
 * The text without case and accents.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * A cell without a number sorts below every number.
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const keyed = rows.map((row) => {
    const text = (row.cells[heading.cellIndex].textContent ?? "").trim();
    const number = heading.classList.contains("number") ? parseFloat(text) : NaN;
    return { row, text, number: Number.isNaN(number) ? -1 : number };
  });
  keyed.sort((a, b) => direction * (a.number - b.number || collator.compare(a.text, b.text)));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  for (const { row } of keyed) table.tBodies[0].append(row);
}

const rowTexts = rows.map((row) => folded(Array.from(row.cells, (cell) => cell.textContent).join(" ")));
search.addEventListener("input", () => {
  const words = folded(search.value).split(/\s+/);
  rows.forEach((row, index) => {
    row.hidden = !words.every((word) => rowTexts[index].includes(word));
  });
  shown.value = search.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
});
for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
