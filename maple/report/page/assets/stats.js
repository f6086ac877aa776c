// Each stat over time, with its value after the selected frame.

const statColors = [palette.red, palette.blue, palette.yellow, palette.green, palette.purple];
const labelHeight = 18;

let outlines = []; // traced when the session or the size changes, and not at each selection

// outline returns the steps of one column of a series: 1 for its value, 2 for its maximum.
function outline({ points }, column, width, height) {
  const { frames, duration: end } = state.session, line = new Path2D(), area = new Path2D();
  const most = points.reduce((n, [, value = 0, max = 0]) => Math.max(n, value, max), 1);
  // A stat with no maximum, such as experience, is plotted from its lowest value.
  const least = points.reduce((n, [, value = n, max]) => Math.min(n, max ? 0 : value, value), most - 1);
  // Of the steps that share a pixel, the lowest and the highest are enough.
  let reached = { x: -1 };
  points.forEach((point, i) => {
    if (point.length === 1 || (column === 2 && !point[2])) return;
    const from = Math.round(xOfTime(frames[point[0]].time, width)), to = Math.round(xOfTime(frames[points[i + 1]?.[0]]?.time ?? end, width));
    const y = Math.round(height * (most - point[column]) / (most - least));
    if (reached.x !== from) reached = { x: from, top: Infinity, bottom: -Infinity };
    if (from === to && reached.top <= y && y <= reached.bottom) return;
    Object.assign(reached, { top: Math.min(reached.top, y), bottom: Math.max(reached.bottom, y) });
    if (points[i - 1]?.[column] === undefined) line.moveTo(from, y); else line.lineTo(from, y);
    line.lineTo(to, y);
    area.rect(from, y, to - from, height - y);
  });
  return { line, area };
}

const laneHeight = () => (byId("stats").clientHeight - 6) / state.session.series.length;

function traceStats() {
  outlines = state.session.series.map(series => [1, 2].map(column => outline(series, column, byId("stats").clientWidth, laneHeight() - labelHeight - 2)));
}

function drawStats() {
  if (!state.frame || byId("vitals").hidden) return;
  const { g, width, ink } = pen("stats"), lane = laneHeight(), plot = lane - labelHeight - 2;
  byId("stats").ariaLabel = state.session.series.map((series, i) => {
    const [, value, max] = pointAt(series.points, state.frame.row) ?? [], [course, bound] = outlines[i], color = statColors[i % statColors.length];
    const text = value === undefined ? "unknown" : grouped(value) + (max ? ` / ${grouped(max)}` : "");
    write(g, ink.muted, series.name, margin, 13);
    write(g, ink.text, text, width - margin, 13, "right");
    g.translate(0, labelHeight);
    box(g, ink.line, margin, plot, width - 2 * margin, 1);
    Object.assign(g, { strokeStyle: ink.line, lineWidth: 1 }).stroke(bound.line);
    Object.assign(g, { fillStyle: `${color}26` }).fill(course.area);
    Object.assign(g, { strokeStyle: color, lineWidth: 1.5 }).stroke(course.line);
    box(g, ink.text, xOfTime(state.frame.time, width), 0, 1, plot);
    g.translate(0, lane - labelHeight);
    return `${series.name} ${text}`;
  }).join("; ");
}

on("session", () => byId("vitals").hidden = !state.session.series.length);
on("session look", traceStats);
on("frame look", drawStats);
scrubbable(byId("stats"));
