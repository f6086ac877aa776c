// The controls that decide which frames are shown.

const controls = ["search", "sender", "coverage"].map(byId);
const chosenCategories = new Set();

function passingFrames() {
  const [query, sender, coverage] = controls.map(control => control.value), found = parseQuery(query);
  return state.session.frames.filter(frame => (!sender || frame.kind.sender === sender) && (!coverage || frame.kind.coverage === coverage) &&
    (!chosenCategories.size || chosenCategories.has(frame.kind.category)) && found(frame));
}

// applyFilters keeps the selection if it passes, and else moves it to the next that does.
function applyFilters() {
  state.shown = passingFrames();
  state.frame = state.shown[state.frame ? placeOf(state.frame) : 0] ?? state.shown.at(-1) ?? state.frame;
  announce("shown", "frame");
}

function filterBy(id, value) {
  byId(id).value = byId(id).value === value ? "" : value;
  applyFilters();
}

function clearFilters() {
  for (const control of controls) control.value = "";
  chosenCategories.clear();
  applyFilters();
}

// goTo selects a frame, and clears the filters if they hide it.
function goTo(frame) {
  if (!frame) return;
  selectFrame(frame);
  if (state.shown[placeOf(frame)] !== frame) clearFilters();
}

function selectSession(session) {
  if (!session) return;
  Object.assign(state, { session, frame: undefined });
  for (const category of chosenCategories) if (!session.categories.has(category)) chosenCategories.delete(category);
  announce("session");
  applyFilters();
}

on("session", () => fill("categories", [...state.session.categories].sort((a, b) => b[1] - a[1]).map(([category, count]) => {
  const toggle = () => {
    if (!chosenCategories.delete(category)) chosenCategories.add(category);
    applyFilters();
  };
  return Object.assign(button("plain", toggle, dot(categoryColor(category)), category), { value: category, title: counted(count, "frame") });
})));

on("shown", () => {
  const all = state.session.frames.length, shown = state.shown.length;
  byId("count").value = shown === all ? counted(all, "frame") : `${grouped(shown)} of ${grouped(all)}`;
  byId("clear").disabled = !chosenCategories.size && controls.every(control => !control.value);
  for (const chip of byId("categories").children) chip.ariaPressed = chosenCategories.has(chip.value);
});

for (const control of controls) control.oninput = applyFilters;
byId("clear").onclick = clearFilters;
