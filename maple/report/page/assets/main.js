// The header, the address and the first selection.

byId("title").textContent = report.title || "report";
document.title = `maplewire ${report.title || "report"}`;
byId("privacy").append(report.revealed ? "unredacted: holds private values" : "redacted");
byId("privacy").classList.add(report.revealed ? "issue" : "full");
byId("totals").append(`${counted(sessions.length, "session")}, ${counted(sessions.reduce((n, s) => n + s.frames.length, 0), "frame")}`);

// The address ends in #STREAM:FRAME, as "maple dump" numbers them.
function followAddress() {
  const [stream, index] = (location.hash.match(/\d+/g) ?? []).map(Number);
  selectSession(sessions.find(s => s.stream === stream) ?? sessions.reduce((a, b) => b.frames.length > a.frames.length ? b : a));
  goTo(state.session.frame(index));
}

let addressTimer; // browsers limit how often the address may change
on("frame", () => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${state.session.stream}:${state.frame?.index ?? ""}`), 300);
});

if (sessions.length) {
  followAddress();
  onhashchange = followAddress;
  matchMedia("(prefers-color-scheme: dark)").onchange = () => announce("look");
  const resized = new ResizeObserver(() => announce("look"));
  for (const id of ["table", "stats"]) resized.observe(byId(id));
  table.focus({ preventScroll: true });
} else {
  byId("packet").hidden = byId("place").hidden = byId("vitals").hidden = true;
  fill("findings", (report.findings ?? []).map(finding => findingLine(finding)));
}
