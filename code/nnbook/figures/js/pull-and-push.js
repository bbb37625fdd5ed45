// Gradient descent on real pairs and noise pairs. Python has computed every step.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

// A centre and its context end up side by side, so their names go on opposite sides.
const CENTRE = { colour: "ink", anchor: "start", dx: 9 };
const CONTEXT = { colour: "blue", anchor: "end", dx: -12 };
const NOISE = { colour: "orange", anchor: "start", dx: 9, dashed: true };

export default liveFigure((figure, { names, real, steps, limits }) => {
  const roles = [CENTRE, ...real.map((isReal) => (isReal ? CONTEXT : NOISE))];
  const partners = names.slice(1);
  const plane = figure.panel({
    label: "The word vectors", width: 340, height: 332, x: limits, y: limits,
    xLabel: "first entry", yLabel: "second entry",
  });
  const fill = figure.table("The pairs");
  const step = figure.stepper({ last: steps.length - 1, interval: 200 });

  return () => {
    const { vectors, z, y, loss } = steps[step.value];
    roles.forEach(({ colour, dashed, anchor, dx }, i) => {
      const trail = steps.slice(0, step.value + 1).map((earlier) => earlier.vectors[i]);
      for (const point of trail.slice(0, -1)) plane.dot(point, { colour, radius: 2, opacity: 0.5, width: 0 });
      plane.arrow([0, 0], vectors[i], { colour, dashed, width: 2.5 });
      plane.text(vectors[i], names[i], { colour, bold: true, anchor, dx });
    });
    fill([
      ["with", "t", "score z", "y"],
      ...partners.map((name, j) => [name, Number(real[j]), fixed(z[j]), fixed(y[j], 3)]),
    ]);
    const chances = partners.map((name, j) => `${fixed(y[j])} with “${name}”`);
    figure.say(
      `Step ${step.value}: the loss is ${fixed(loss, 3)}. The pair looks real with probability ${chances.join(", and ")}.`,
      { loss, y },
    );
  };
});
