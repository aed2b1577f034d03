// Which run is on show. A state is { chosen: each control's option, byHand: what was dragged }.
//
// A stored run is shown at once. Any other is asked of Python, one request at a time; while one
// is out, a later request of the same gesture or control takes the place of an earlier one.

import { unpack } from "./frames.js";

const without = (object, names) => Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));

// `ask(request)` reaches session.py, if anything does. `view` has show, fail, describe and step.
export function runSource(data, ask, view) {
  const pool = unpack(data.pool);
  let [state, shown] = [data.state, data.state];
  let [waiting, sent] = [[]];

  function stored({ chosen, byHand }) {
    const places = data.controls.map(({ name, options }) => options.indexOf(chosen[name]));
    return data.runs[[...places, ...Object.keys(byHand).sort()].join()];
  }

  function show(run, values, to) {
    shown = state;
    typeof run === "string" ? view.fail(run, true) : view.show(run, values, to);
  }

  function cancel() {
    waiting = [];
    if (sent) sent.stale = true;
  }

  const pending = () => (sent && !sent.stale ? [sent, ...waiting] : waiting);

  async function work() {
    while (!sent && waiting.length) {
      const job = (sent = waiting.shift());
      const request = { state, move: job.move && { ...job.move, step: view.step() } };
      const reply = await ask(request).catch((error) => ({ error: error.message, lost: true }));
      sent = undefined;
      if (job.stale) continue;
      if (!reply.error) {
        if (job.move) state = { ...state, byHand: reply.state.byHand };
        show(reply.run, unpack(reply.pool), job.to);
      } else if (reply.unforeseen && job.otherwise) job.otherwise();
      else if (job.move || reply.lost) {
        state = shown;
        view.fail(reply.error, false);
      } else show(reply.error);
      view.describe(state);
    }
  }

  function enqueue(job) {
    const earlier = waiting[waiting.length - 1]?.key === job.key ? waiting.pop() : undefined;
    if (earlier && job.gathers) job.move.path = [...earlier.move.path, ...job.move.path];
    waiting.push(job);
    work();
  }

  // Go to a state, and to the frame that the function `to` picks from its run.
  // If Python can make no sense of the state, `otherwise()` is called.
  function turnTo(next, to, { key = Symbol(), otherwise } = {}) {
    const bare = { ...next, byHand: {} };
    state = ask ? next : [next, bare, data.state, { ...data.state, byHand: {} }].find(stored);
    const run = !(ask && Object.keys(state.byHand).length) && stored(state);
    if (run || pending().some((job) => job.move)) cancel();
    run ? show(run, pool, to) : enqueue({ key, to, otherwise });
    view.describe(state);
  }

  function choose(name, option) {
    const { kind, clears } = data.controls.find((control) => control.name === name);
    const next = { chosen: { ...state.chosen, [name]: option }, byHand: without(state.byHand, [name, ...clears]) };
    turnTo(next, () => (data.keepStep ? view.step() : kind === "slider" ? Infinity : 0), { key: name });
  }

  function reset() {
    const free = data.controls.filter((control) => control.free).map(({ name, book }) => [name, book]);
    turnTo({ chosen: { ...state.chosen, ...Object.fromEntries(free) }, byHand: {} }, () => 0);
  }

  // Show a run that Python chose by itself.
  function adopt(reply, step) {
    if (sent) return;
    state = reply.state;
    show(reply.run, unpack(reply.pool), () => step);
    view.describe(state);
  }

  return {
    choose,
    reset,
    adopt,
    turnTo,
    stored: (wanted) => [stored(wanted), pool],
    move: (move, key, gathers, to) => enqueue({ key, move, gathers, to }),
    state: () => state,
    busy: () => pending().length > 0,
  };
}
