// The keyboard, which the page's help describes.

// move steps through the fields if they have the focus, and else through the frames.
function move(steps) {
  if (document.activeElement === byId("fields")) return lightField(clamp(litField + steps, 0, fields.length - 1));
  if (state.frame) selectFrame(state.shown[clamp(placeOf(state.frame) + steps, 0, state.shown.length - 1)]);
}

function moveToSameOpcode(step) {
  if (!state.frame) return;
  const { sender, opcode } = state.frame.kind;
  let place = placeOf(state.frame), frame;
  do frame = state.shown[place += step]; while (frame && (frame.kind.sender !== sender || frame.kind.opcode !== opcode));
  selectFrame(frame);
}

const moveToSession = step => selectSession(sessions[sessions.indexOf(state.session) + step]);

function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  if (state.session) announce("look");
}

const keys = new Map(Object.entries({
  ArrowDown: () => move(1), j: () => move(1), ArrowUp: () => move(-1), k: () => move(-1),
  PageDown: () => move(rowsInSight()), PageUp: () => move(-rowsInSight()), End: () => move(Infinity), Home: () => move(-Infinity),
  ArrowRight: () => { byId("fields").focus(); lightField(Math.max(litField, 0)); },
  ArrowLeft: () => table.focus(),
  n: () => moveToSameOpcode(1), p: () => moveToSameOpcode(-1),
  r: () => goTo(state.frame?.links[0]?.other),
  "]": () => moveToSession(1), "[": () => moveToSession(-1),
  "/": () => { byId("search").focus(); byId("search").select(); },
  Escape: () => { clearFilters(); table.focus(); },
  t: toggleTheme,
  "?": () => byId("help").showModal(),
}));

function actionFor(event) {
  // Many layouts type brackets with AltGr or Option, so those count only with a named key.
  const shortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !"[]".includes(event.key));
  if (shortcut || event.isComposing || byId("help").open || !state.session) return undefined;
  if (event.target === byId("search") && ["Enter", "ArrowDown"].includes(event.key)) return () => table.focus();
  return controls.includes(event.target) && event.key !== "Escape" ? undefined : keys.get(event.key);
}

document.onkeydown = event => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};

byId("theme").onclick = toggleTheme;
byId("show-help").onclick = keys.get("?");
