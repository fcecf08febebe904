// The first job: the form, and the sheets that follow it.

import { fill, find, make } from "../dom.js";
import { addFields, controlsOf, setValue, settingsOf, unfold } from "../fields.js";
import { notes, showRefusal } from "../messages.js";
import { commandBox, copyOnClick, saveButton } from "../takeaway.js";
import { drawCurve } from "./curve.js";
import { currentLink, readLink, writeLink } from "./link.js";
import { Player } from "./player.js";
import { PolicyList, WAYS } from "./policies.js";
import { Practised } from "./practice.js";
import { Watched } from "./watch.js";

/**
 * Returns what shows the exercise in the address bar.
 * @param {import("../engine.js").Engine} engine
 * @param {Catalog} catalog
 */
export function startExercise(engine, catalog) {
  const form = find("#exercise-form", HTMLFormElement);
  const results = find("#exercise-results");
  const practice = find("#practice", HTMLInputElement);
  const policies = new PolicyList(catalog.policies);
  const player = new Player(() => {
    views.forEach((view) => view.show(player.position));
    remember();
  });
  /** @type {Sheet[]} */
  let sheets = [];
  /** @type {(Watched | Practised)[]} */
  let views = [];
  let clearError = () => {};

  function remember() {
    const step = player.position < Infinity && !practice.checked ? [String(player.position)] : [];
    writeLink({ refs: [""], ...settingsOf(form), policy: policies.specs(), mode: practice.checked ? ["practice"] : [], step });
  }

  /** @param {Element | null} [edited] The field that gets an error which names none. */
  async function update(edited) {
    const { refs: [refs] = [""], [WAYS]: ways, ...typed } = settingsOf(form);
    const policy = policies.specs().map((spec) => (ways ? `${spec}:${WAYS}=${ways}` : spec));
    const settings = { ...typed, policy };
    player.pause();
    remember();
    results.ariaBusy = "true";
    /** @type {Reply<Answer<Sheet[]>> | null} */
    const reply = await engine.ask({ question: "explain", refs, settings });
    if (!reply) return;
    clearError();
    results.ariaBusy = null;
    results.inert = !reply.answer;
    results.hidden = !reply.answer && !edited;
    if (reply.refusal) {
      const isOfWays = reply.refusal.field === "policy" && edited?.getAttribute("data-name") === WAYS;
      const refusal = isOfWays ? { ...reply.refusal, field: WAYS } : reply.refusal;
      clearError = showRefusal(refusal, reply.command, [form], edited ?? find('#exercise [data-name="source"]'));
      return;
    }
    sheets = reply.answer.view;
    fill(find("#exercise-notes"), ...notes(reply.answer.notes, [form]));
    const save = make("div", { className: "actions" }, saveButton("Save JSON", "explain.json", reply.answer.json));
    fill(find("#exercise-command"), commandBox(reply.command), save);
    draw();
    drawCurve(refs, settings);
  }

  function draw() {
    const before = views;
    views = sheets.map((sheet, index) => {
      const old = before[index];
      if (practice.checked) return new Practised(sheet);
      return old instanceof Watched ? old.load(sheet) : new Watched(sheet, (at) => player.goTo(at));
    });
    results.classList.toggle("practising", practice.checked);
    for (const view of before) if (!views.includes(view)) view.element.remove();
    find("#sheets").append(...views.filter((view) => !before.includes(view)).map(({ element }) => element));
    player.load(sheets.map(({ steps }) => steps).reduce((one, other) => (other.length > one.length ? other : one)));
  }

  addFields(form, catalog.explain);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => update(/** @type {Element} */ (target).closest(".field"));
  find("#modes").onchange = draw;
  find("#print").onclick = () => print();
  copyOnClick(find("#copy-link"), currentLink);
  addEventListener("beforeprint", () => views.forEach((view) => view.preparePrint()));

  return () => {
    // Coming back from the other job must not lose a student's practice.
    if (sheets.length > 0 && location.href === currentLink()) return;
    const link = readLink();
    for (const control of controlsOf(form)) {
      setValue(control, link.get(control.name) ?? "");
      if (control.value) unfold(control);
    }
    policies.show(link.getAll("policy"));
    find(link.get("mode") === "practice" ? "#practice" : "#watch", HTMLInputElement).checked = true;
    player.position = /^\d+$/.test(link.get("step") ?? "") ? Number(link.get("step")) : Infinity;
    update();
  };
}
