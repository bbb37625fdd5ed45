// An n-gram model's likeliest next tokens, and which lengths of context supply them.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

const percent = (share) => `${fixed(100 * share, 1)}%`;

export default liveFigure((figure, { readings }) => {
  const highest = readings[0].orders.length;
  const chart = (title, rows, axes) => figure.panel({
    label: title, title, width: 340, height: 300, y: [rows - 0.4, -0.6], yTicks: [], ...axes,
  });
  const next = chart("The likeliest next tokens", readings[0].orders[0].words.length, {
    x: [-0.4, 1.25], xTicks: [0, 0.5, 1], xLabel: "probability",
  });
  const origin = chart("Where the probability comes from", highest + 1, {
    x: [0, 1.25], xTicks: [0, 0.5, 1], xLabel: "share of all the probability",
  });
  const prompts = readings.map(({ prompt }) => prompt);
  const history = figure.choice({ label: "history", options: prompts });
  const order = figure.slider({ label: "order n", min: 1, max: highest, step: 1, value: highest });

  return () => {
    const { tokens, orders } = readings[prompts.indexOf(history.value)];
    const { words, p, own, sources } = orders[order.value - 1];
    // Early in a sentence there is less context than the order allows.
    const reach = Math.min(order.value, tokens.length + 1);
    const context = (n) => tokens.slice(tokens.length - n + 1).join(" ");
    words.forEach((word, row) => {
      next.rect([0, row - 0.36], [p[row], row + 0.36], { opacity: 0.35 });
      next.rect([0, row - 0.36], [own[row], row + 0.36]);
      next.text([0, row], word, { anchor: "end", dx: -7, bold: true });
      next.text([p[row], row], fixed(p[row], 3), { anchor: "start", dx: 5, colour: "grey" });
    });
    sources.slice(0, reach + 1).forEach((share, n) => {
      const [row, longest] = [highest - n, n === reach];
      const name = ["shared evenly", "no context"][n] ?? `after “${context(n)}”`;
      origin.text([0, row - 0.24], name, { anchor: "start", dx: 4, bold: longest });
      origin.rect([0, row], [share, row + 0.36], { opacity: longest ? 1 : 0.35 });
      origin.text([share, row + 0.18], percent(share), { anchor: "start", dx: 5, colour: "grey" });
    });
    const kept = sources[reach];
    const sees = reach === 1 ? "no context" : `“${context(reach)}”`;
    const evidence = kept > 0
      ? `Its counts keep ${percent(kept)} of the probability.`
      : "That never occurred in training, so shorter contexts decide.";
    figure.say(
      `The model sees ${sees}. ${evidence}\nThe favourite is “${words[0]}”, at ${fixed(p[0], 3)}.`,
      { words, p, kept },
    );
  };
});
