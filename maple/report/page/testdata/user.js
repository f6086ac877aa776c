// What a user can do and see, for the steps of browser_test.go. It knows only the document.

const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const textOf = node => [...node.childNodes].map(child => child.textContent.trim()).filter(Boolean).join(" ");
const text = selector => textOf(one(selector));
const texts = selector => all(selector).map(textOf);
const label = selector => one(selector).ariaLabel;
const selected = () => text("#packet-name");
const listed = () => texts("#rows .row > :first-child").join(" ");
const lit = () => `${texts("#fields .lit")} | ${texts("#bytes .digits .lit").join(" ")}`;
const named = (selector, name) => all(selector).find(node => node.textContent.includes(name));

function press(...keys) {
  for (const key of keys) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

function enter(selector, value) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event("input"));
}

const search = query => (enter("#search", query), listed());
const show = index => (search(`#${index}`), press("Escape"));

function point(type, node, x = 0, y = 0) {
  const { left, top, width, height } = node.getBoundingClientRect();
  node.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: left + x * width, clientY: top + y * height }));
}

// painted returns the middle of a colour's pixels on a canvas, as parts of its size.
function painted(selector, color) {
  const canvas = one(selector), { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0, x = 0, y = 0;
  for (let i = 0; i < data.length / 4; i++) {
    if (new DataView(data.buffer).getUint32(4 * i) !== color * 256 + 255) continue;
    [count, x, y] = [count + 1, x + i % canvas.width, y + Math.floor(i / canvas.width)];
  }
  return count ? [x / count / canvas.width, y / count / canvas.height] : null;
}

// A handler's error does not reach the code that dispatched its event.
let failure;
addEventListener("error", event => failure = event.message);

function run(steps) {
  const results = steps.map(step => {
    failure = undefined;
    try {
      const result = String(step());
      return failure ?? result;
    } catch (error) {
      return error.name;
    }
  });
  one("#data").remove(); // which need not be read back
  document.body.append(Object.assign(document.createElement("samp"), { textContent: JSON.stringify(results) }));
}
