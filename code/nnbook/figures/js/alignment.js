// Where a decoder looked while it wrote each phoneme of a word, and what it thought of writing.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

const [GRID_WIDTH, GRID_HEIGHT, GRID_LEFT, GRID_TOP] = [350, 340, 46, 48];

export default liveFigure((figure, { words }) => {
  const sheet = (label, width, height) => figure.panel({ label, title: label, width, height });
  const grid = sheet("attention weights", GRID_WIDTH, GRID_HEIGHT);
  const bars = sheet("likeliest tokens at this step", 260, 150);
  const spellings = words.map(({ word }) => word);
  const chosen = () => words[spellings.indexOf(menu.value)];
  const menu = figure.choice({
    label: "word", options: spellings, onChange: () => step.restart(chosen().tokens.length - 1),
  });
  const step = figure.stepper({
    label: "step", last: chosen().tokens.length - 1, interval: 900, format: (t) => String(t + 1),
  });

  function drawGrid({ word, tokens, weights }) {
    const side = Math.min(
      40, (GRID_WIDTH - GRID_LEFT - 4) / word.length, (GRID_HEIGHT - GRID_TOP - 4) / tokens.length,
    );
    const left = Math.max(GRID_LEFT, (GRID_WIDTH - side * word.length) / 2);
    const corner = (j, t) => [left + side * j, GRID_TOP + side * t];
    [...word].forEach((letter, j) => grid.text(corner(j + 0.5, 0), letter, { dy: -12, size: 16, halo: false }));
    tokens.forEach((token, t) => {
      const now = t === step.value;
      grid.text(corner(0, t + 0.5), token, { anchor: "end", dx: -6, bold: now, halo: false });
      weights[t].forEach((opacity, j) =>
        grid.rect(corner(j, t), corner(j + 1, t + 1), { opacity, outline: "faint", width: 0.7 }));
    });
    const outline = { colour: "none", outline: "purple", width: 2.5 };
    grid.rect(corner(0, step.value), corner(word.length, step.value + 1), outline);
  }

  function drawBars(candidates) {
    candidates.forEach(([token, p], row) => {
      const y = 44 + 28 * row;
      bars.text([44, y], token, { anchor: "end", halo: false });
      bars.rect([52, y - 9], [212, y + 9], { colour: "faint", opacity: 0.5 });
      bars.rect([52, y - 9], [52 + 160 * p, y + 9], { colour: "orange" });
      bars.text([220, y], fixed(p), { anchor: "start", halo: false });
    });
  }

  return () => {
    const { word, tokens, weights, candidates, listed } = chosen();
    const row = weights[step.value];
    const weight = Math.max(...row);
    const letter = row.indexOf(weight);
    drawGrid(chosen());
    drawBars(candidates[step.value]);
    const said = tokens.slice(0, -1).join(" ");
    const entry = listed.length ? `The dictionary has ${listed[0]}.` : "This word is unknown to the dictionary.";
    figure.say(
      `For ${tokens[step.value]}, the largest weight is ${fixed(weight)}, on letter ${letter + 1}, “${word[letter]}”.\n` +
      (listed.includes(said) ? "The dictionary agrees with the whole answer." : entry),
      { letter, weight },
    );
  };
});
