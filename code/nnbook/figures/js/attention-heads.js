// A trained transformer's attention: one head's whole table, and one row of it for every head.
import { fixed } from "./dom.js";
import { liveFigure } from "./kit.js";

const [LABELS_WIDTH, TABLE_TOP, TABLE_SIDE] = [84, 46, 250];

export default liveFigure((figure, { texts }) => {
  const sheet = (label) => figure.panel({ label, title: label, width: 340, height: TABLE_TOP + TABLE_SIDE + 24 });
  const [table, bars] = [sheet("one head, every query"), sheet("one query, every head")];
  const openings = texts.map(({ tokens }) => `${tokens.slice(1, 5).join(" ")} …`);
  const names = openings.map((name, i) => (openings.indexOf(name) < i ? `${name} (${i + 1})` : name));
  const text = () => texts[names.indexOf(menu.value)];
  const lastOf = () => text().tokens.length - 1;
  const counted = (items) => items.map((_, i) => i + 1);
  const menu = figure.choice({ label: "text", options: names, onChange: () => query.restart(lastOf(), lastOf()) });
  const block = figure.choice({ label: "block", options: counted(texts[0].weights) });
  const head = figure.choice({ label: "head", options: counted(texts[0].weights[0]) });
  const query = figure.stepper({ label: "query", last: lastOf(), value: lastOf(), interval: 800, format: (t) => String(t + 1) });

  return () => {
    const { tokens, weights } = text();
    const [heads, t, cell] = [weights[block.value - 1], query.value, TABLE_SIDE / tokens.length];
    const [left, top] = [(s) => LABELS_WIDTH + cell * s, (s) => TABLE_TOP + cell * s];

    for (const panel of [table, bars]) {
      tokens.forEach((token, s) => panel.text([LABELS_WIDTH - 6, top(s + 0.5)], token, {
        anchor: "end", halo: false, bold: s === t, colour: panel === bars && s > t ? "grey" : "ink",
      }));
    }

    heads[head.value - 1].forEach((row, r) => {
      table.text([left(r + 0.5), TABLE_TOP - 10], String(r + 1), { size: 12, halo: false });
      row.slice(0, r + 1).forEach((weight, s) => table.rect(
        [left(s), top(r)], [left(s + 1), top(r + 1)], { opacity: weight, outline: "faint", width: 1 },
      ));
    });
    table.rect([left(0), top(t)], [left(t + 1), top(t + 1)], { colour: "none", outline: "ink", width: 2 });
    table.text([LABELS_WIDTH + TABLE_SIDE / 2, TABLE_TOP + TABLE_SIDE + 14], "keys, in the same order");

    const column = TABLE_SIDE / heads.length;
    heads.forEach((rows, h) => {
      const [from, width, chosen] = [LABELS_WIDTH + column * h, column - 6, h + 1 === head.value];
      bars.text([from + width / 2, TABLE_TOP - 10], `head ${h + 1}`, { bold: chosen });
      rows[t].slice(0, t + 1).forEach((weight, s) => {
        const [y1, y2] = [top(s + 0.15), top(s + 0.85)];
        bars.rect([from, y1], [from + width, y2], { colour: "faint", opacity: 0.5 });
        bars.rect([from, y1], [from + weight * width, y2], { colour: chosen ? "blue" : "grey" });
      });
    });
    bars.text([LABELS_WIDTH + TABLE_SIDE / 2, TABLE_TOP + TABLE_SIDE + 14], "weights, from 0 to 1");

    const row = heads[head.value - 1][t];
    const most = row.indexOf(Math.max(...row));
    const distance = row.reduce((sum, weight, s) => sum + weight * (t - s), 0);
    figure.say(
      `At “${tokens[t]}”, head ${head.value} of block ${block.value} gives the most weight, ` +
      `${fixed(row[most])}, to “${tokens[most]}”.\nOn average it looks ${fixed(distance, 1)} tokens back.`,
      { most, weight: row[most], distance },
    );
  };
});
