// The controls that step, play and go back.

import { find } from "../dom.js";

const STEP_MS = 1200;

export class Player {
  #slider = find("#position", HTMLInputElement);
  #play = find("#play");
  /** @type {Step[]} */
  #steps = [];
  #timer = 0;
  #onMove;
  /** How many steps are done. At the end it is Infinity, so that the grid stays whole as the string grows. */
  position = Infinity;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#slider.oninput = () => this.goTo(this.#slider.valueAsNumber);
    find("#back").onclick = () => this.goTo(this.#done() - 1);
    // From the whole grid, the next step is the first.
    find("#forward").onclick = () => this.goTo(this.position === Infinity ? 1 : this.#done() + 1);
    this.#play.onclick = () => (this.#timer ? this.pause() : this.#start());
    addEventListener("keydown", (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
      const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      if (!by || isTyping || isModified || !this.#play.offsetParent) return;
      event.preventDefault();
      this.goTo(this.#done() + by);
    });
  }

  /** @param {Step[]} steps */
  load(steps) {
    this.#steps = steps;
    this.#slider.max = String(steps.length);
    this.goTo(this.position);
  }

  /** @param {number} position */
  goTo(position) {
    this.pause();
    this.#move(position);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#play.textContent = "Play";
  }

  #done() {
    return Math.min(this.position, this.#steps.length);
  }

  #start() {
    this.#play.textContent = "Pause";
    this.#timer = setInterval(() => this.#move(this.#done() + 1), STEP_MS);
    this.#move(this.position === Infinity ? 1 : this.#done() + 1);
  }

  /** @param {number} position */
  #move(position) {
    this.position = position >= this.#steps.length ? Infinity : Math.max(position, 0);
    if (this.position === Infinity) this.pause();
    const text = `${this.#steps[this.#done() - 1]?.number ?? 0} of ${this.#steps.at(-1)?.number}`;
    this.#slider.value = String(this.#done());
    this.#slider.ariaValueText = find("#position-text").textContent = text;
    this.#onMove();
  }
}
