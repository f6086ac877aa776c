// The hex view and the list of fields, which highlight each other.

const bytesInLine = 16;
const firstBytes = 4096, firstFields = 1000; // more are drawn when asked for

let fields = [], cells = [], litField = -1, lit = [];

function hexLine(bytes, start, owners) {
  const digits = span("digits"), letters = span("");
  bytes.subarray(start, start + bytesInLine).forEach((byte, i) => {
    const owner = owners[start + i], style = `${byte < 0 ? "muted" : ""} ${owner % 2 === 1 ? "odd" : ""}`;
    const pair = [span(style, byte < 0 ? "··" : hex(byte, 2)), span("muted", byte < 0 ? " " : byte < 32 || byte > 126 ? "." : String.fromCharCode(byte))];
    for (const cell of pair) cell.dataset.field = owner;
    cells[owner]?.push(...pair);
    digits.append(pair[0]);
    letters.append(pair[1]);
  });
  return element("div", "line", span("muted", hex(start, 4)), digits, letters);
}

function fieldLine(field, i) {
  const line = element("div", "field", span("muted", field.length ? hex(field.offset, 4) : ""), span("", field.path), span("muted", field.type),
    span(field.hidden ? "private" : "", field.value));
  line.dataset.field = i;
  return Object.assign(line, { id: `field-${i}`, role: "option" });
}

function drawBytes(whole) {
  const { frame } = state, bytes = bytesOf(frame), owners = new Int32Array(frame.length).fill(-1);
  const opcode = { path: "opcode", type: "", offset: 0, length: Math.min(frame.shape[0]?.offset ?? frame.length, frame.length), value: frame.kind.label };
  const all = [opcode, ...fieldsOf(frame)];
  fields = whole ? all : all.slice(0, firstFields);
  fields.forEach((field, i) => owners.fill(i, field.offset, field.offset + field.length));
  [cells, litField, lit] = [fields.map(() => []), -1, []];

  const drawn = whole ? bytes.length : Math.min(bytes.length, firstBytes);
  const more = (rest, noun) => rest ? [button("", () => drawBytes(true), `Show ${counted(rest, `more ${noun}`)}`)] : [];
  const lines = Array.from({ length: Math.ceil(drawn / bytesInLine) }, (_, i) => hexLine(bytes, i * bytesInLine, owners));
  fill("bytes", [...lines, ...more(bytes.length - drawn, "byte")]);
  fill("fields", [...fields.map(fieldLine), ...more(all.length - fields.length, "field")]);
}

// lightField highlights a field and its bytes, and scrolls to them except in the pointer's box.
function lightField(i, pointed) {
  if (i === litField || !fields[i]) return;
  const line = byId(`field-${i}`);
  for (const node of lit) node.classList.remove("lit");
  [litField, lit] = [i, [line, ...cells[i]]];
  for (const node of lit) node.classList.add("lit");
  byId("fields").setAttribute("aria-activedescendant", line.id);
  if (pointed !== "fields") scrollWithin(byId("fields"), line);
  if (pointed !== "bytes" && cells[i].length) scrollWithin(byId("bytes"), cells[i][0].closest(".line"));
}

for (const id of ["bytes", "fields"]) {
  byId(id).onpointermove = byId(id).onpointerdown = event => lightField(Number(event.target.closest("[data-field]")?.dataset.field), id);
}

on("frame", () => {
  if (!state.frame) return;
  drawBytes(false);
  byId("bytes").scrollTop = byId("fields").scrollTop = 0;
});
