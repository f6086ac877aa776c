// The overview: sessions, coverage, findings, the final state and the correlations.

const sessionButtons = sessions.map(session => button("plain", () => selectSession(session),
  span("muted", session.stream), [session.protocol, session.connection].join(" ").trim() || "unknown",
  session.valid && !session.findings.length ? "" : span(session.valid ? "warning" : "issue", session.valid ? "warning" : "invalid"),
  span("muted", grouped(session.frames.length))));
fill("sessions", sessionButtons);

function findingLine(finding, frame) {
  const content = [span(finding.severity, `${finding.severity} `), frame ? span("muted", `#${frame.index} `) : "", finding.message];
  return Object.assign(frame ? button("plain", () => goTo(frame), ...content) : element("p", "", ...content), { title: finding.code });
}

const findingsListed = 1000;

function showFindings({ findings, coverage, frames }) {
  const lines = (report.findings ?? []).map(finding => findingLine(finding));
  if (coverage.has("invalid")) {
    const message = `${counted(coverage.get("invalid"), "frame")} with a layout that does not fit`;
    lines.push(findingLine({ severity: "issue", code: "invalid", message }, frames.find(frame => frame.kind.coverage === "invalid")));
  }
  const issuesFirst = findings.toSorted((a, b) => (b.severity === "issue") - (a.severity === "issue"));
  lines.push(...issuesFirst.slice(0, findingsListed).map(finding => findingLine(finding, state.session.frame(finding.frame_index))));
  if (findings.length > findingsListed) lines.push(element("p", "muted", `and ${grouped(findings.length - findingsListed)} more`));
  fill("findings", lines.length ? lines : [element("p", "muted", "None.")]);
}

function showCoverage({ coverage }) {
  const classes = ["full", "partial", "unknown", "invalid"].filter(name => coverage.has(name));
  fill("coverage-bar", classes.map(name => {
    const part = span(name);
    part.style.flexGrow = coverage.get(name);
    return part;
  }));
  fill("coverage-counts", classes.map(name =>
    button("plain", () => filterBy("coverage", name), span(`dot ${name}`), `${grouped(coverage.get(name))} ${name}`)));
}

function showCorrelations({ correlations }) {
  const used = Object.entries(correlations ?? {}).filter(([, record]) => record.requests);
  byId("exchanges").hidden = !used.length;
  fill("correlations", used.map(([name, record]) => {
    const row = element("tr", "",
      element("td", "", button("plain", () => filterBy("search", `request:${name}`), name.replaceAll("_", " "))),
      element("td", record.mismatched ? "warning" : "", `${grouped(record.matched)}/${grouped(record.requests)}`),
      element("td", "", record.matched + record.mismatched ? duration(record.latency.mean_ms * 1000) : "–"));
    row.title = ["mismatched", "unmatched", "pending", "cancelled", "dropped"].map(key => `${record[key]} ${key}`).join(", ");
    return row;
  }));
}

on("session", () => {
  const { session } = state;
  sessionButtons.forEach((node, i) => node.ariaCurrent = sessions[i] === session);
  showCoverage(session);
  showFindings(session);
  showCorrelations(session);
  fill("summary", [{ Label: "duration", Text: duration(session.duration) }, ...session.summary].flatMap((row, i, rows) =>
    [element("dt", "", rows[i - 1]?.Label === row.Label ? "" : row.Label), element("dd", "", row.Text)]));
});
