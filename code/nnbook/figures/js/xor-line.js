// The four phrases of XOR, and a line that the reader drags in the hope of separating them.
import { liveFigure } from "./kit.js";
import { dot, tidy } from "./maths.js";

export default liveFigure((figure, { X, t, names, span }) => {
  const plot = figure.panel({
    label: "The phrases and a line", width: 340, height: 332,
    x: span, y: span, xTicks: [0, 1], yTicks: [0, 1],
    xLabel: "x₁: is there a “not”?", yLabel: "x₂: is the word “good”?",
  });
  const first = plot.handle({ label: "first point of the line", value: [0.5, -0.25], step: 0.05 });
  const second = plot.handle({ label: "second point of the line", value: [0.5, 1.25], step: 0.05 });
  const swapped = figure.toggle({ label: "swap the sides" });

  return () => {
    const [p, q, sign] = [first.value, second.value, swapped.value ? -1 : 1];
    const w = [sign * (q[1] - p[1]), sign * (p[0] - q[0])]; // at right angles to the line
    const b = -dot(w, p);
    plot.halfPlanes(w, b);

    const y = X.map((x) => (tidy(dot(w, x) + b) > 0 ? 1 : 0));
    X.forEach((x, i) => {
      plot.example(x, t[i], { radius: 8 });
      plot.text(x, names[i], { dy: x[1] ? -27 : 27 });
      if (y[i] !== t[i]) plot.ring(x, { radius: 15 });
    });

    const wrong = names.filter((_, i) => y[i] !== t[i]).map((name) => `“${name}”`);
    const verdict = `${X.length - wrong.length} of ${X.length} right.` +
      (wrong.length ? ` Ringed and wrong: ${wrong.join(", ")}.` : "");
    const isLine = w.some((weight) => weight !== 0);
    figure.say(isLine ? verdict : "Two points in one place make no line. Pull them apart.", { w, b, y });
  };
});
