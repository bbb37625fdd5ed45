// Two vectors to drag, and the shadow that one casts on the line of the other.
import { fixed, short } from "./dom.js";
import { liveFigure } from "./kit.js";
import { dot } from "./maths.js";

export default liveFigure((figure, data) => {
  const span = [-data.reach, data.reach];
  // These sizes make the plotting area square, so that a right angle looks like one.
  const plot = figure.panel({ label: "Two vectors", width: 360, height: 352, x: span, y: span });
  const handles = {
    w: plot.handle({ label: "tip of w", value: data.w, step: 0.5 }),
    x: plot.handle({ label: "tip of x", value: data.x, step: 0.5 }),
  };
  const factor = (value) => (value < 0 ? `(${short(value)})` : short(value));

  function drawVector(name, colour, side) {
    const tip = handles[name].value;
    const length = Math.hypot(...tip) || 1;
    const [dx, dy] = tip.map((value) => value / length);
    // Stop short of the handle, which would hide the arrowhead.
    const end = [tip[0] - 0.36 * dx, tip[1] - 0.36 * dy];
    plot.arrow([0, 0], end, { colour, width: 3 });
    const beside = [end[0] - 0.6 * dx + side * dy, end[1] - 0.6 * dy - side * dx];
    plot.text(beside, name, { colour, bold: true, size: 17 });
  }

  return () => {
    const [w, x] = [handles.w.value, handles.x.value];
    const product = dot(w, x);
    const lengths = Math.hypot(...w) * Math.hypot(...x);
    let angle = "A vector of length zero has no direction, so there is no angle.";
    if (lengths > 0) {
      const shadow = w.map((value) => (value * product) / dot(w, w));
      plot.line([-20, 20].map((scale) => w.map((value) => scale * value)), { colour: "faint" });
      plot.line([[0, 0], shadow], { colour: product > 0 ? "blue" : "orange", width: 12, opacity: 0.3 });
      plot.line([x, shadow], { colour: "grey", width: 1.3, dashed: true });
      const degrees = (Math.atan2(Math.abs(w[0] * x[1] - w[1] * x[0]), product) * 180) / Math.PI;
      const sign = product > 0 ? "positive" : product < 0 ? "negative" : "zero";
      angle = `The angle between them is ${fixed(degrees, 0)}°, and the product is ${sign}.`;
    }
    drawVector("w", "blue", 0.55);
    drawVector("x", "green", -0.55);
    const terms = w.map((value, i) => `${factor(value)} × ${factor(x[i])}`).join(" + ");
    figure.say(`w · x = ${terms} = ${short(product)}.\n${angle}`, { product });
  };
});
