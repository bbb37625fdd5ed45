// A sigmoid unit with one weight: its mistakes come in steps, while its cost changes smoothly.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";
import { activations } from "./maths.js";

const LARGEST = 5;

export default liveFigure((figure, { x, t, b, top }) => {
  const reviews = figure.panel({
    label: "The reviews and the unit's output", title: `${x.length} reviews`,
    x: [Math.min(0, Math.min(...x) - 0.2), Math.max(...x) + 0.2], y: [-0.12, 1.12], xLabel: "warmth x", yLabel: "output y", yTicks: [0, 0.5, 1],
  });
  const marks = figure.panel({
    label: "The cost and the share of mistakes", title: "Two ways to mark the unit",
    x: [0, LARGEST], y: [0, top], xLabel: "weight w",
  });
  const weight = figure.slider({ label: "weight w", min: 0, max: LARGEST, step: 0.05, value: 0.2 });

  const output = (w, warmth) => activations.sigmoid(w * warmth + b);
  const isWrong = (w, i) => Number(w * x[i] + b > 0) !== t[i];
  const average = (f) => x.reduce((total, _, i) => total + f(i), 0) / x.length;
  const shareWrong = (w) => average((i) => Number(isWrong(w, i)));
  const softplus = (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
  const cost = (w) => average((i) => softplus((t[i] ? -1 : 1) * (w * x[i] + b)));

  return () => {
    const w = weight.value;
    reviews.halfPlanes([w, 0], b, { colour: "grey", width: 1 });
    reviews.curve((warmth) => output(w, warmth));
    x.forEach((warmth, i) => {
      reviews.line([[warmth, t[i]], [warmth, output(w, warmth)]], { colour: "grey", width: 1, dashed: true });
      reviews.example([warmth, t[i]], t[i], { radius: 5 });
      if (isWrong(w, i)) reviews.ring([warmth, t[i]], { radius: 9, width: 1.5 });
    });

    marks.line([[w, 0], [w, top]], { colour: "grey", width: 1 });
    marks.curve(cost, { colour: "blue" });
    marks.curve(shareWrong, { colour: "orange" });
    marks.text([3.7, cost(3.7)], "cost", { colour: "blue", anchor: "end", dx: -8, dy: -10 });
    marks.text([3.7, 0.1], "share wrong", { colour: "orange" });
    marks.dot([w, cost(w)], { colour: "blue" });
    marks.dot([w, shareWrong(w)], { colour: "orange", square: true });

    figure.say(
      `At w = ${fixed(w)} the unit gets ${fixed(100 * shareWrong(w), 0)}% of the reviews wrong (ringed), ` +
      `and the cost is ${fixed(cost(w), 3)}.`,
      { wrong: shareWrong(w), cost: cost(w) },
    );
  };
});
