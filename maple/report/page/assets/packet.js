// The selected frame: what it is, what it answers, and what followed from it.

function linkButton({ other, isRequest, latency, name, mismatched }) {
  return button("", () => goTo(other), isRequest ? "↓ Answered by " : "↑ Answers ", element("b", "", `#${other.index} ${other.kind.name}`),
    ` after ${duration(latency)} `, span("muted", `(${name})`), mismatched ? span("warning", " mismatched") : "");
}

// readable writes a JSON object as the table writes fields.
const readable = json => json.replace(/^\{(.*)\}$/s, "$1")
  .replace(/"((?:[^"\\]|\\.)*)"(:?)|,/g, (token, text, isKey) => isKey ? `${text}=` : token === "," ? " " : token);

on("frame", () => {
  const { frame } = state;
  byId("packet").hidden = !frame;
  if (!frame) return;
  const { kind } = frame;
  fill("packet-name", [span("muted", `#${frame.index} `), kind.name]);
  fill("packet-facts", [
    [`${kind.label} from the ${kind.sender}`, `${(frame.time / 1e6).toFixed(3)} s`, counted(frame.length, "byte"), kind.category, ""].join(" · "),
    span(kind.coverage, kind.coverage),
  ]);
  Object.assign(byId("packet-note"), { className: kind.coverage, textContent: kind.note });
  fill("links", frame.links.map(linkButton));
  byId("event-view").hidden = !frame.events.length;
  fill("events", frame.events.map(event => element("p", "", event.kind, " ", span("muted", readable(event.details)))));
});
