// A two-layer network worked out one unit at a time, beside the matrix row that each unit uses.
import { fixed, short } from "./dom.js";
import { liveFigure } from "./kit.js";
import { activations, affine, dot, softmax, tidy } from "./maths.js";

const LOWERED = "₀₁₂₃₄";
const CELL = { width: 38, height: 34 };
const MIDDLE = 160;

const spread = (x, count, gap) =>
  Array.from({ length: count }, (_, i) => [x, MIDDLE + gap * (i - (count - 1) / 2)]);
const bracketed = (value) => (value < 0 ? `(${short(value)})` : short(value));
const products = (row, values) => row.map((w, j) => `${bracketed(w)} × ${short(values[j])}`).join(" + ");
const upright = (values) => values.map((value) => [value]);

export default liveFigure((figure, { x: start, W, b, U, tags, phrases }) => {
  const network = figure.panel({ label: "The network", width: 360, height: 290 });
  const working = figure.panel({ label: "The arithmetic of this step", width: 300, height: 290 });
  const clues = [0, 1, ...start, ...phrases.flatMap(([, inputs]) => inputs)];
  const [min, max] = [Math.floor(Math.min(...clues)), Math.ceil(Math.max(...clues))];
  const sliders = ["x₁: article before", "x₂: noun after"].map((label, j) =>
    figure.slider({ label, min, max, value: start[j] }));
  const stepNames = ["inputs", ...W.map((_, i) => `h${LOWERED[i + 1]}`), ...U.map((_, k) => `z${LOWERED[k]}`), "softmax"];
  const [firstLogit, last] = [W.length + 1, stepNames.length - 1];
  for (const [phrase, inputs] of phrases) {
    const button = figure.button(phrase, () => inputs.forEach((value, j) => { sliders[j].value = value; }));
    button.parentElement.style.gridColumn = "1 / -1";
  }
  const stepper = figure.stepper({ last, interval: 1400, format: (step) => stepNames[step] });
  const places = {
    x: spread(28, start.length, 96), h: spread(128, W.length, 66),
    z: spread(234, U.length, 80), y: spread(326, U.length, 80),
  };

  function drawLayer(sources, targets, weights, values, colour, current) {
    targets.forEach((target, i) => {
      const opacity = i === current ? 1 : 0.3;
      sources.forEach((source, j) => {
        const look = weights[i][j] === 0 ? { colour: "grey" } : {};
        network.weight(source, target, weights[i][j] / 2, { gap: 24, opacity, ...look });
      });
      network.node(target, i <= current ? short(values[i], 2) : "?", { colour, opacity: i <= current ? 0.22 : 0 });
      if (i === current) network.ring(target, { radius: 25 });
    });
  }

  function drawNetwork({ x, h, z, y }, step) {
    for (const [key, name] of Object.entries({ x: "inputs", h: "hidden", z: "logits", y: "softmax" })) {
      network.text([places[key][0][0], 15], name, { bold: true });
    }
    places.x.forEach((place, j) => network.node(place, short(x[j]), { colour: "green" }));
    drawLayer(places.x, places.h, W, h, "blue", step - 1);
    drawLayer(places.h, places.z, U, z, "orange", step - firstLogit);
    const done = step === last;
    places.y.forEach((place, k) => {
      places.z.forEach((logit) => network.arrow(logit, place, { gap: 24, colour: "grey", width: 1, opacity: done ? 1 : 0.2 }));
      network.node(place, done ? fixed(y[k]) : "?", { colour: "orange", opacity: done ? 0.1 + 0.4 * y[k] : 0 });
      network.text(place, tags[k], { dx: 4, dy: 32 });
    });
  }

  // Rows after `known` are still question marks, and the row `marked` is shaded.
  function drawMatrix(left, name, rows, { colour = "blue", marked, known = rows.length }) {
    const top = MIDDLE - (rows.length * CELL.height) / 2;
    working.text([left + (rows[0].length * CELL.width) / 2, 72], name, { bold: true });
    rows.forEach((row, i) => row.forEach((value, j) => {
      const [x, y] = [left + j * CELL.width, top + i * CELL.height];
      const opacity = marked === undefined || i === marked ? 0.22 : 0;
      working.rect([x, y], [x + CELL.width, y + CELL.height], { colour, opacity, outline: "grey", width: 0.7 });
      working.text([x + CELL.width / 2, y + CELL.height / 2], i <= known ? short(value, 2) : "?", { halo: false });
    }));
  }

  const heading = (text) => working.text([150, 15], text, { bold: true });
  const sign = (x, text) => working.text([x, MIDDLE], text, { size: 16 });

  function explainHidden({ x, scores, h }, i) {
    heading("h = ReLU(Wx + b)");
    drawMatrix(10, "W", W, { marked: i });
    drawMatrix(114, "x", upright(x), { colour: "green" });
    drawMatrix(180, "b", upright(b), { marked: i });
    drawMatrix(246, "scores", upright(scores), { marked: i, known: i });
    [[100, "×"], [166, "+"], [232, "="]].forEach((item) => sign(...item));
    if (i < 0) return `The inputs are ${x.map((value) => short(value)).join(" and ")}. Press Next to work out the first hidden unit.`;
    return `Hidden unit ${i + 1} uses row ${i + 1} of W: ${products(W[i], x)} + ${bracketed(b[i])} = ${short(scores[i])}. ` +
      `ReLU ${scores[i] < 0 ? "turns that into" : "leaves that as"} ${short(h[i])}.`;
  }

  function explainLogit({ h, z }, k) {
    heading("z = Uh");
    drawMatrix(6, "U", U, { colour: "orange", marked: k });
    drawMatrix(186, "h", upright(h), {});
    drawMatrix(252, "z", upright(z), { colour: "orange", marked: k, known: k });
    [[172, "×"], [238, "="]].forEach((item) => sign(...item));
    return `The ${tags[k]} unit uses its own row of U: ${products(U[k], h)} = ${short(z[k])}.`;
  }

  function explainSoftmax({ z, y }) {
    heading("y = softmax(z)");
    places.y.forEach(([, level], k) => {
      const end = 80 + 170 * y[k];
      working.text([72, level], tags[k], { anchor: "end" });
      working.rect([80, level - 14], [250, level + 14], { colour: "faint", opacity: 0.5 });
      working.rect([80, level - 14], [end, level + 14], { colour: "orange", opacity: 0.8 });
      working.text([256, level], fixed(y[k], 3), { anchor: "start" });
    });
    const winners = tags.filter((_, k) => z[k] === Math.max(...z));
    return `Softmax turns the logits into ${y.map((value) => fixed(value, 3)).join(", ")}. ` +
      (winners.length > 1 ? `It is a tie: ${winners.join(" or ")}.` : `The most probable tag is ${winners[0]}.`);
  }

  return () => {
    const x = sliders.map((slider) => slider.value);
    const scores = affine(x, W, b).map(tidy);
    const h = scores.map(activations.ReLU);
    const z = U.map((row) => tidy(dot(row, h)));
    const pass = { x, scores, h, z, y: softmax(z) };
    const step = stepper.value;
    drawNetwork(pass, step);
    if (step < firstLogit) figure.say(explainHidden(pass, step - 1), pass);
    else if (step < last) figure.say(explainLogit(pass, step - firstLogit), pass);
    else figure.say(explainSoftmax(pass), pass);
  };
});
