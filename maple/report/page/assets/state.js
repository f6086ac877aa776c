// What is chosen. Each view listens for the changes that it shows.

const state = {
  session: undefined,
  shown: [], // the frames that pass the filters
  frame: undefined, // the selected one
};

const listeners = new Map();

// on calls listener after a change of "session", "shown", "frame" or "look" (size or theme).
function on(changes, listener) {
  for (const change of changes.split(" ")) append(listeners, change, listener);
}

function announce(...changes) {
  for (const listener of new Set(changes.flatMap(change => listeners.get(change) ?? []))) listener();
}

function selectFrame(frame) {
  if (!frame) return;
  state.frame = frame;
  announce("frame");
}

// placeOf returns where a frame is, or would be, among those shown.
const placeOf = frame => countWhile(state.shown, other => other.row < frame.row);

function selectTime(time) {
  const after = countWhile(state.shown, frame => frame.time < time);
  const [earlier, later] = [state.shown[after - 1], state.shown[after]];
  selectFrame(!later || (earlier && time - earlier.time < later.time - time) ? earlier : later);
}
