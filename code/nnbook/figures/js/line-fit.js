// A line fitted by hand to points with a movable outlier, and what each point adds to the cost.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

const LOSSES = { "squared error": (gap) => gap ** 2, "absolute error": Math.abs };
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const lossesOf = (points, [w, b], loss) => points.map(([x, t]) => loss(w * x + b - t));

function leastSquares(points) {
  const [midX, midT] = [0, 1].map((axis) => mean(points.map((point) => point[axis])));
  const w = mean(points.map(([x, t]) => (x - midX) * (t - midT))) / mean(points.map(([x]) => (x - midX) ** 2));
  return [w, midT - w * midX];
}

// Under absolute error, some best line passes through two of the points.
function leastAbsolute(points) {
  const lines = points.flatMap(([x1, t1]) => points.filter(([x2]) => x2 > x1).map(([x2, t2]) => {
    const w = (t2 - t1) / (x2 - x1);
    return [w, t1 - w * x1];
  }));
  const cost = (line) => mean(lossesOf(points, line, Math.abs));
  return lines.reduce((best, line) => (cost(line) < cost(best) ? line : best));
}

export default liveFigure((figure, { x, t, across: xRange, up: yRange, last }) => {
  const plot = figure.panel({
    label: "Films and a line", title: "Your line", height: 280,
    x: xRange, y: yRange, xLabel: "advertising x", yLabel: "takings",
  });
  const bars = figure.panel({
    label: "The loss of each film", title: "Loss of each film", height: 280,
    x: [0, 1], y: [0, 1], xLabel: "film", yLabel: "loss",
    xTicks: x.map((_, i) => [i + 1, i === x.length - 1 ? last : String(i + 1)]),
  });
  const flop = plot.handle({ label: `The ${last}`, value: [x.at(-1), t.at(-1)], step: 0.1 });
  const start = x.map((across, i) => [across, t[i]]);
  const bests = [leastSquares(start), leastAbsolute(start)];
  // A slider's range grows, if it must, to take in both best lines.
  const range = (part, low, high) => ({
    min: Math.floor(Math.min(low, ...bests.map((line) => line[part]))),
    max: Math.ceil(Math.max(high, ...bests.map((line) => line[part]))),
  });
  const weight = figure.slider({ label: "weight w", ...range(0, -1, 2), step: 0.05, value: 0 });
  const bias = figure.slider({ label: "bias b", ...range(1, -2, 8), value: 5 });
  const loss = figure.choice({ label: "loss", options: Object.keys(LOSSES) });
  const reveal = figure.toggle({ label: "show the best lines" });

  function drawBest(best) {
    Object.entries(best).forEach(([name, [w, b]], i) => {
      const style = { colour: i ? "orange" : "blue", dashed: i === 1, width: 2.5 };
      const row = yRange[1] * (0.94 - 0.09 * i);
      const [from, to, words] = [0.2, 1.1, 1.3].map((place) => (place * xRange[1]) / 9);
      plot.curve((across) => w * across + b, style);
      plot.line([[from, row], [to, row]], style);
      plot.text([words, row], `least ${name}`, { anchor: "start", colour: style.colour });
    });
  }

  function drawBars(each, cost) {
    // Only a few heights are used, so that the axis holds still during small moves.
    const top = [2, 10, 50, 250, 1000].find((height) => height >= Math.max(...each)) ?? Math.max(...each);
    bars.rescale([0.4, each.length + 0.6], [0, top]);
    each.forEach((value, i) =>
      bars.rect([i + 0.65, 0], [i + 1.35, value], { colour: "purple", opacity: 0.7 }));
    bars.line([[0, cost], [each.length + 1, cost]], { width: 1.5, dashed: true });
    bars.text([each.length / 2 + 0.5, cost], `cost ${fixed(cost)}`, { dy: -10 });
  }

  return () => {
    const points = [...start.slice(0, -1), flop.value];
    const line = (across) => weight.value * across + bias.value;
    const best = { "squared error": leastSquares(points), "absolute error": leastAbsolute(points) };
    const each = lossesOf(points, [weight.value, bias.value], LOSSES[loss.value]);
    const cost = mean(each);
    const least = mean(lossesOf(points, best[loss.value], LOSSES[loss.value]));

    for (const point of points) plot.line([point, [point[0], line(point[0])]], { colour: "purple" });
    plot.curve(line, { width: reveal.value ? 1 : 2.5 });
    if (reveal.value) drawBest(best);
    for (const point of points) plot.dot(point, { colour: "ink", radius: 5 });
    plot.text(flop.value, last, { anchor: "end", dx: -14 });
    drawBars(each, cost);

    const share = each.at(-1) / (cost * each.length || 1);
    figure.say(
      `Your mean ${loss.value} is ${fixed(cost)}, and ${fixed(100 * share, 0)}% of it comes from the ${last}. ` +
      `The best possible line costs ${fixed(least)}.`,
      { cost, least, flop: flop.value },
    );
  };
});
