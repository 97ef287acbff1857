// Past runs, step by step.

import { $, duration, make, modelCall, showTasks, span, tone } from "./page.js";
import { showKept, showLive } from "./screen.js";
import { read, reporting } from "./server.js";

const PAGE = 50;
const rows = new Map(); // by run number; a row is kept, so that it keeps the keyboard's focus

function choice(onChosen, ...parts) {
  const button = make("button", {}, ...parts);
  button.onclick = reporting(() => {
    button.closest(".choices").querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.setAttribute("aria-current", "true");
    return onChosen();
  });
  return make("li", {}, button);
}

export async function listRuns(before) {
  const runs = await read(`runs?limit=${PAGE}${before ? `&before=${before}` : ""}`);
  if (before || !rows.size) $("older").hidden = runs.length < PAGE;
  for (const run of runs) {
    if (!rows.has(run.number)) {
      const older = Math.max(...[...rows.keys()].filter((number) => number < run.number));
      rows.set(run.number, $("runs").insertBefore(choice(() => openRun(run.id)), rows.get(older) ?? null));
    }
    const time = new Date(run.started * 1000).toLocaleTimeString([], { timeStyle: "short" });
    rows.get(run.number).firstChild.replaceChildren(
      span(run.status, tone(run.status)), span(run.objective.slice(0, 200)), span(time, "quiet"));
  }
}

async function openRun(id) {
  const { run, steps, closing_calls, screenshots, tasks } = await read(`runs/${id}`);

  const showStep = (title, calls, after, target) => {
    $("step-calls").replaceChildren(...calls.map(modelCall));
    const pointing = calls.findLast((call) => call.point && call.screenshot);
    const number = pointing?.screenshot ?? after ?? calls.at(-1)?.screenshot;
    const picture = screenshots.find((screenshot) => screenshot.number === number);
    return showKept(`Run ${run.number}, ${title}`, picture, { target, point: pointing?.point });
  };

  $("run-title").textContent = `Run ${run.number}: ${run.objective}`;
  $("run-outcome").replaceChildren(span(run.verified ? "verified" : run.status, tone(run.status)), ": ", run.summary);
  $("steps").replaceChildren(...steps.map((step) => choice(
    () => showStep(`step ${step.number}`, step.calls, step.screenshot, step.box),
    span(`${step.number}. ${{ true: "done", false: "failed", null: "not done" }[step.ok]}`, step.ok ? "good" : "bad"),
    make("span", {}, step.description, make("div", { className: "quiet" }, step.report)),
    span(duration(step.seconds), "quiet"))));
  if (closing_calls.length) {
    $("steps").append(choice(() => showStep("the end", closing_calls), span("end"), span("The last model calls"), span("")));
  }
  showTasks(tasks);
  $("step-calls").replaceChildren();
  $("run").hidden = false;
  const first = $("steps").querySelector("button");
  (first ?? $("run")).focus();
  first ? first.click() : await showKept(`Run ${run.number}`, null);
}

$("older").onclick = reporting(() => listRuns(Math.min(...rows.keys())));
$("back").onclick = () => {
  $("run").hidden = true;
  $("runs").querySelector("[aria-current]")?.removeAttribute("aria-current");
  showTasks([]);
  showLive();
  $("goal").focus();
};
