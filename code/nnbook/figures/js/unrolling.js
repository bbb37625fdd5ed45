// A trained recurrent language model, unrolled over a sentence one token at a time.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

const [COLUMNS, PITCH, GRID_WIDTH] = [4, 92, 56];
const VIEWS = ["likeliest next tokens", "gradient at each input"];

export default liveFigure((figure, { readings }) => {
  const sheet = figure.panel({ label: "The latest steps of the unrolled network", width: COLUMNS * PITCH, height: 270 });
  const bars = figure.panel({ label: "Bars for the current step", width: 300, height: 270 });
  // However many units there are, their grid is about half as tall again as it is wide.
  const across = Math.ceil(Math.sqrt((2 * readings[0].carried[0].state.length) / 3));
  const side = GRID_WIDTH / across;
  const sentences = readings.map(({ sentence }) => sentence);
  const chosen = () => readings[sentences.indexOf(menu.value)];
  const lastOf = ({ carried }) => carried.length - 1;
  const menu = figure.choice({ label: "sentence", options: sentences, onChange: () => step.restart(lastOf(chosen())) });
  const view = figure.choice({ label: "bars show", options: VIEWS });
  const wipe = figure.toggle({ label: "wipe the state" });
  const step = figure.stepper({ label: "step", last: lastOf(readings[0]), value: Math.min(3, lastOf(readings[0])), interval: 1100, format: (t) => String(t + 1) });

  function column(x, { state, probability }, token, target, current) {
    const [left, top, height] = [x - GRID_WIDTH / 2, 105, Math.ceil(state.length / across) * side];
    state.forEach((tenths, unit) => {
      const [a, b] = [left + (unit % across) * side, top + Math.floor(unit / across) * side];
      sheet.rect([a, b], [a + side, b + side], { colour: tenths > 0 ? "blue" : "orange", opacity: Math.abs(tenths) / 10 });
    });
    sheet.rect([left, top], [left + GRID_WIDTH, top + height], {
      colour: "none", outline: current ? "ink" : "grey", width: current ? 2.5 : 1,
    });
    sheet.arrow([x, 226], [x, top + height + 4], { colour: "green" });
    sheet.arrow([x, top - 4], [x, 68], { colour: "orange" });
    sheet.text([x, 238], token, { bold: current });
    sheet.text([x, 36], target, { bold: current });
    sheet.text([x, 55], fixed(probability, 3), { colour: "grey" });
  }

  function chart(title, rows, colour, marked) {
    const gap = Math.min(34, 235 / rows.length);
    bars.text([150, 12], title, { bold: true });
    rows.forEach(([name, value], row) => {
      const [y, end] = [30 + gap * (row + 0.5), 105 + 150 * value];
      bars.text([98, y], name, { anchor: "end", bold: marked(name, row) });
      bars.rect([105, y - gap * 0.35], [end, y + gap * 0.35], { colour });
      bars.text([end + 5, y], fixed(value), { anchor: "start", colour: "grey" });
    });
  }

  return () => {
    const { tokens, carried, wiped } = chosen();
    const [steps, now] = [wipe.value ? wiped : carried, step.value];
    const first = Math.max(0, now + 1 - COLUMNS);
    sheet.text([sheet.width / 2, 12], "next token, and its probability", { bold: true });
    sheet.text([sheet.width / 2, 260], "token read", { colour: "grey" });
    for (let t = first; t <= now; t++) {
      const [x, half] = [(t - first + 0.5) * PITCH, GRID_WIDTH / 2 + 2];
      column(x, steps[t], tokens[t], tokens[t + 1], t === now);
      if (t && !wipe.value) sheet.arrow([x - PITCH + half, 147], [x - half, 147], { colour: "blue" });
    }
    const { likeliest, gradients, probability } = steps[now];
    if (view.value === VIEWS[0]) {
      chart("likeliest next tokens", likeliest, "orange", (name) => name === tokens[now + 1]);
    } else {
      const rows = tokens.slice(0, now + 1).map((token, t) => [token, gradients[t - now - 1 + gradients.length] ?? 0]);
      chart("gradient, relative to the longest", rows, "purple", (_, t) => t === now);
    }
    const known = wipe.value
      ? `With the old state wiped, the model knows only “${tokens[now]}”.`
      : `The state has been shaped by “${tokens.slice(0, now + 1).join(" ")}”.`;
    figure.say(
      `${known}\nThe next token, “${tokens[now + 1]}”, gets probability ${fixed(probability, 3)}.`,
      { probability },
    );
  };
});
