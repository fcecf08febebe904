// The textbook grid: a column for each request, and a row for each frame.

import { fill, make } from "../dom.js";

/** About how many characters fit across a sheet of paper, and the least that a column takes. */
const PAPER_WIDTH = 80;
const MIN_COLUMN = 4;
/** What a character of small type takes. */
const SMALL = 0.8;

/** @type {WeakMap<Element, string>} What each cell shows. */
const contents = new WeakMap();

export class Grid {
  #body = make("tbody");
  /** How many columns come before the first step's: the labels, and any starting pages. */
  #margin = 1;
  element = make("div", { className: "scroll", tabIndex: 0, role: "group" }, make("table", { className: "grid" }, this.#body));

  /** @param {(position: number) => void} [onPick] */
  constructor(onPick) {
    this.#body.onclick = ({ target }) => {
      const cell = target instanceof Element && target.closest("td");
      if (cell) onPick?.(cell.cellIndex - this.#margin + 1);
    };
  }

  /**
   * Only the cells that differ are made again, as laying out a whole grid would lag behind the typing.
   * @param {Sheet} sheet
   */
  load({ title, rows, steps }) {
    this.element.ariaLabel = title;
    this.#margin = 1 + rows[0].cells.length - steps.length;
    resize(this.#body, rows.length, () => make("tr", {}, make("th", { scope: "row" })));
    rows.forEach(({ label, classes, cells }, index) => {
      const row = this.#body.rows[index];
      row.className = classes;
      resize(row, 1 + cells.length, () => make("td"));
      const elements = [...row.cells];
      [{ text: label }, ...cells].forEach((cell, column) => write(elements[column], cell));
    });
  }

  /**
   * @param {number} done How many steps have their answers shown.
   * @param {number} current The step to point at, from 1.
   */
  show(done, current) {
    this.#mark(done, current);
    const { cells } = this.#body.rows[0];
    const cell = cells[Math.min(this.#margin - 1 + current, cells.length - 1)];
    const { scrollLeft, clientWidth } = this.element;
    const least = cell.offsetLeft + 2 * cell.offsetWidth - clientWidth;
    const most = cell.offsetLeft - cell.offsetWidth - cells[0].offsetWidth;
    this.element.scrollLeft = current === 0 ? 0 : Math.min(Math.max(scrollLeft, least), most);
  }

  /**
   * @param {number} done
   * @param {number} current
   */
  #mark(done, current) {
    for (const row of this.#body.rows) {
      [...row.cells].slice(this.#margin).forEach(({ classList }, index) => {
        classList.toggle("ahead", index >= done);
        classList.toggle("current", index === current - 1);
      });
    }
  }

  /**
   * Paper does not scroll, so its grid comes in blocks.
   * @param {Sheet} sheet
   * @param {number} done
   */
  static printed(sheet, done) {
    const widths = sheet.rows.flatMap(({ classes, cells }) =>
      cells.map(({ text, state }) => {
        const own = classes === "answer" ? SMALL * text.length : text.length + 1;
        return Math.max(own, SMALL * (state?.length ?? 0));
      }),
    );
    const widest = widths.reduce((one, other) => Math.max(one, other), MIN_COLUMN);
    const across = Math.max(1, Math.floor(PAPER_WIDTH / widest));
    const starting = sheet.rows[0].cells.length - sheet.steps.length;
    return Array.from({ length: Math.ceil(sheet.rows[0].cells.length / across) }, (_, block) => {
      const [from, to] = [block * across, (block + 1) * across];
      const [grid, first] = [new Grid(), Math.max(from - starting, 0)];
      const rows = sheet.rows.map((row) => ({ ...row, cells: row.cells.slice(from, to) }));
      grid.load({ ...sheet, rows, steps: sheet.steps.slice(first, to - starting) });
      grid.#mark(done - first, 0);
      return grid.#body.parentElement;
    });
  }
}

/**
 * @param {Element} parent
 * @param {number} count
 * @param {() => Element} makeChild
 */
function resize(parent, count, makeChild) {
  for (let had = parent.childElementCount; had !== count; had += Math.sign(count - had)) {
    if (had < count) parent.append(makeChild());
    else parent.lastElementChild?.remove();
  }
}

/**
 * @param {Element} element
 * @param {Cell} cell
 */
function write(element, cell) {
  const content = JSON.stringify(cell);
  if (contents.get(element) === content) return;
  contents.set(element, content);
  element.className = `${cell.mark ?? ""} ${cell.hasHand ? "hand" : ""}`;
  fill(element, make("span", {}, cell.text, cell.state && make("small", {}, cell.state)));
}
