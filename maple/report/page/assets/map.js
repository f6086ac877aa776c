// Where everything is after the selected frame.

// Each role has a shape as well as a colour. Later ones are drawn on top.
const roles = new Map([
  ["object", { color: palette.grey, sign: "■", corners: 4, turn: 0.5, radius: 4.5 }],
  ["npc", { color: palette.green, sign: "■", corners: 4, turn: 0.5, radius: 6 }],
  ["mob", { color: palette.red, sign: "▲", corners: 3, turn: 0, radius: 6.5 }],
  ["player", { color: palette.purple, sign: "●", corners: 20, turn: 0, radius: 5.5 }],
  ["drop", { color: palette.yellow, sign: "◆", corners: 4, turn: 0, radius: 5 }],
  ["self", { color: palette.blue, sign: "◉", corners: 20, turn: 0, radius: 8, ring: true }], // which shows what it stands on
]);
const roleOf = name => roles.get(name) ?? roles.get("object");
const layerOf = name => [...roles.keys()].indexOf(name);
const trailLength = 200, mapPadding = 22, leastExtent = 40, mostLabels = 6;

let markers = []; // those drawn, with their places on the canvas

// onScreen turns a game's coordinates to those that grow to the right and downwards.
const onScreen = (visit, [, x, y]) => visit.north ? [-y, -x] : [x, y];

// boundsOf covers the whole visit, so that the plot holds still from frame to frame.
const boundsOf = remembered(visit => {
  const low = [Infinity, Infinity], high = [-Infinity, -Infinity];
  for (const track of visit.tracks) {
    for (const point of track.points) {
      onScreen(visit, point).forEach((n, axis) => [low[axis], high[axis]] = [Math.min(low[axis], n), Math.max(high[axis], n)]);
    }
  }
  return [0, 1].map(axis => ({ middle: (low[axis] + high[axis]) / 2, extent: Math.max(high[axis] - low[axis], leastExtent) }));
});

function drawGrid({ g, width, height, ink }, scale, origin) {
  const step = roundStep(40 / scale), pixels = step * scale;
  g.globalAlpha = 0.5;
  for (let x = origin[0] % pixels; x < width; x += pixels) box(g, ink.line, Math.round(x), 0, 1, height);
  for (let y = origin[1] % pixels; y < height; y += pixels) box(g, ink.line, 0, Math.round(y), width, 1);
  g.globalAlpha = 1;
  write(g, ink.muted, `grid ${grouped(step)}`, width - 8, height - 6, "right");
}

function drawTrail(g, points) {
  g.beginPath();
  for (const point of points) g.lineTo(...point);
  Object.assign(g, { strokeStyle: `${palette.blue}80`, lineWidth: 1.5, lineJoin: "round" }).stroke();
}

function drawMarker({ g, ink }, { track, at: [x, y] }) {
  const { color, corners, turn, radius, ring } = roleOf(track.role);
  g.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = 2 * Math.PI * (i + turn) / corners;
    g.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  g.closePath();
  Object.assign(g, { fillStyle: ring ? `${color}55` : color, strokeStyle: ring ? color : ink.card, lineWidth: 2.5 }).stroke();
  g.fill();
}

// drawLabels names what the selected frame names, each label clear of the others.
function drawLabels({ g, width, height, ink }) {
  const named = new Set(fieldsOf(state.frame).map(field => field.value)), taken = [];
  for (const { track, at } of markers.filter(marker => named.has(marker.track.name)).slice(-mostLabels)) {
    const x = clamp(at[0], 30, width - 30), step = at[1] > height / 3 ? -13 : 13;
    let y = at[1] + (step < 0 ? -12 : 20);
    while (taken.some(other => Math.abs(other.x - x) < 60 && Math.abs(other.y - y) < 12)) y += step;
    taken.push({ x, y });
    Object.assign(g, { strokeStyle: ink.card, lineWidth: 4, lineJoin: "round", textAlign: "center" }).strokeText(track.name, x, y);
    write(g, ink.text, track.name, x, y, "center");
  }
}

const describeMarker = ({ track, point }) => `${track.role} ${track.name}${track.template ? ` (${track.template})` : ""} at ${point[1]}, ${point[2]}`;

function drawMap() {
  if (byId("place").hidden) return;
  const row = state.frame?.row ?? 0, { visits } = state.session, visit = visits[countWhile(visits, v => v.from <= row) - 1];
  markers = (visit?.tracks ?? []).filter(track => track.points[0][0] <= row && row < (track.until ?? Infinity))
    .sort((a, b) => layerOf(a.role) - layerOf(b.role)).map(track => ({ track, point: pointAt(track.points, row) }));
  byId("map-name").textContent = `Map ${visit?.map ?? ""}`;
  byId("map").ariaLabel = markers.map(describeMarker).join("; ") || "No position is known";
  fill("roles", [...tally(markers, marker => marker.track.role)].reverse().map(([role, count]) => {
    const sign = span("", `${roleOf(role).sign} `);
    sign.style.color = roleOf(role).color;
    return span("", sign, role === "self" ? role : counted(count, role));
  }));

  const canvas = pen("map"), { g, width, height, ink } = canvas;
  if (!markers.length) return write(g, ink.muted, "No position is known at this frame.", width / 2, height / 2, "center");
  const [across, down] = boundsOf(visit), scale = Math.min((width - 2 * mapPadding) / across.extent, (height - 2 * mapPadding) / down.extent);
  if (!(scale > 0)) return;
  const origin = [width / 2 - across.middle * scale, height / 2 - down.middle * scale];
  const project = point => onScreen(visit, point).map((n, axis) => origin[axis] + n * scale);
  drawGrid(canvas, scale, origin);
  for (const marker of markers) {
    marker.at = project(marker.point);
    const { role, points } = marker.track, end = role === "self" && countWhile(points, point => point[0] <= row);
    if (end) drawTrail(g, points.slice(Math.max(0, end - trailLength), end).map(project));
  }
  for (const marker of markers) drawMarker(canvas, marker);
  drawLabels(canvas);
}

const markersAt = event => markers.filter(({ at }) => at && Math.hypot(at[0] - event.offsetX, at[1] - event.offsetY) < 9);

byId("map").onpointermove = event => {
  const near = markersAt(event);
  byId("map").title = near.map(describeMarker).join("\n");
  byId("map").style.cursor = near.length ? "pointer" : "";
};

byId("map").onclick = event => {
  const top = markersAt(event).at(-1);
  if (top) filterBy("search", top.track.name);
};

on("session", () => byId("place").hidden = !state.session.visits.some(visit => visit.tracks));
on("frame look", drawMap);
