// The data that session.go writes. Times are microseconds from the session's start.

class Session {
  constructor(data) {
    Object.assign(this, data, { summary: data.summary ?? [], visits: data.visits ?? [], series: data.series ?? [] });
    const kinds = data.kinds.map(([sender, opcode, name, category, coverage, note]) => ({
      sender, opcode, name: name || "unknown", category: category || "unknown", coverage, note,
      label: `0x${hex(opcode, 2 * data.opcodeSize)}`,
    }));
    const shapes = data.shapes.map(flat => Array.from({ length: flat.length / 5 }, (_, i) => {
      const [path, type, offset, length, hidden] = flat.slice(5 * i, 5 * i + 5);
      return { path, type, offset, length, hidden };
    }));
    this.frames = data.frames.map(([index, time, kind, length, shape, values, hex], row) =>
      ({ row, index, time, kind: kinds[kind], length, shape: shapes[shape], values, hex, links: none, events: none }));
    this.duration = Math.max(data.duration, 1);
    for (const [row, kind, details] of data.events) attach(this.frames[row], "events", { kind, details });
    for (const [from, to, latency, name, mismatched] of data.links) {
      const request = this.frame(from), answer = this.frame(to);
      if (!request || !answer) continue;
      attach(request, "links", { other: answer, isRequest: true, latency, name, mismatched });
      attach(answer, "links", { other: request, isRequest: false, latency, name, mismatched });
    }
    this.coverage = tally(this.frames, frame => frame.kind.coverage);
    this.categories = tally(this.frames, frame => frame.kind.category);
    this.valid = !this.coverage.has("invalid") && !this.findings.some(finding => finding.severity === "issue");
  }

  frame(index) {
    const frame = this.frames[countWhile(this.frames, f => f.index < index)];
    return frame?.index === index ? frame : undefined;
  }
}

const none = Object.freeze([]);

function attach(frame, key, value) {
  if (!frame) return;
  if (frame[key] === none) frame[key] = [];
  frame[key].push(value);
}

function fieldsOf(frame) {
  const values = frame.values.split("\t");
  return frame.shape.map((field, i) => ({ ...field, value: values[i] }));
}

// bytesOf returns a frame's bytes, with -1 for each that is not in the page.
function bytesOf(frame) {
  const bytes = new Int16Array(frame.length).fill(-1);
  let at = 0;
  for (const [digits, hidden] of frame.hex.matchAll(/\((\d+)\)|../g)) {
    if (hidden) at += Number(hidden); else bytes[at++] = parseInt(digits, 16);
  }
  return bytes;
}

// pointAt returns the point of a track or series that holds at a row, if there is one yet.
const pointAt = (points, row) => points[countWhile(points, point => point[0] <= row) - 1];

const [report, ...sessions] = JSON.parse(byId("data").textContent).map((data, i) => i ? new Session(data) : data);
