// Faults against frames.

import { fill, find, make } from "../dom.js";
import { Engine } from "../engine.js";
import { commandBox } from "../takeaway.js";

/** The chart waits for a pause in the typing, so that it never delays the grid. */
const PAUSE_MS = 250;

const engine = new Engine();
const holder = find("#curve");
let timer = 0;

/** @type {(refs: string, settings: Settings) => void} */
export function drawCurve(refs, settings) {
  clearTimeout(timer);
  timer = setTimeout(draw, PAUSE_MS, refs, settings);
}

/**
 * @param {string} refs
 * @param {Settings} settings
 */
async function draw(refs, settings) {
  /** @type {Reply<Answer<CurveView>> | null} */
  const reply = await engine.ask({ question: "curve", refs, settings: { ...settings, capacity: [] } });
  if (!reply) return;
  // The same string and policies have just been explained, so a refusal only means that they have no curve.
  holder.hidden = !reply.answer;
  if (!reply.answer) return;
  const { title, wide, narrow, anomalies } = reply.answer.view;
  // The library escapes what it draws.
  const chart = (/** @type {string} */ className, /** @type {string} */ innerHTML) =>
    make("div", { className, innerHTML, role: "img", ariaLabel: title });
  fill(
    holder,
    make("h2", {}, title),
    settings.resident && make("p", { className: "soft" }, "Here the frames start empty."),
    ...anomalies.map((line) => make("p", { className: "anomaly" }, line)),
    chart("wide", wide),
    chart("narrow", narrow),
    commandBox(reply.command),
  );
}
