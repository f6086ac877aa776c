// The search language, which the page's help describes.

function parseQuery(text) {
  const tests = (text.toLowerCase().match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).map(word => {
    if (!/^-\D|^-0x/.test(word)) return parseTerm(word); // so that -120 is a number
    const test = parseTerm(word.slice(1));
    return frame => !test(frame);
  });
  return frame => tests.every(test => test(frame));
}

function parseTerm(word) {
  const term = word.replaceAll('"', "");
  let parts;
  if (word.startsWith('"')) return mentions(term);
  if (/^0x[\da-f]+$/.test(term)) return frame => frame.kind.opcode === Number(term);
  if (/^#\d+$/.test(term)) return frame => frame.index === Number(term.slice(1));
  if ((parts = /^hex:(.*)/.exec(term))) return holdsBytes(parts[1].replaceAll(" ", ""));
  if ((parts = /^request:(.*)/.exec(term))) return frame => frame.links.some(link => link.name.toLowerCase() === parts[1]);
  if ((parts = /^([^<=>]+)([<>]=?|=)(.+)/.exec(term))) return compares(parts[1], parts[2], parts[3]);
  return mentions(term);
}

// remembered spares the work on what frames share: their kinds and their shapes.
function remembered(compute) {
  const results = new Map();
  return key => results.get(key) ?? results.set(key, compute(key)).get(key);
}

function mentions(term) {
  const inKind = remembered(kind => kind.name.toLowerCase().includes(term));
  const inShape = remembered(shape => shape.some(field => field.path.toLowerCase().includes(term)));
  // An alias is a whole word: mob:3 is not in mob:31.
  const pattern = new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (/^\w+:\d+$/.test(term) ? "(?!\\d)" : ""), "i");
  return frame => inKind(frame.kind) || inShape(frame.shape) || pattern.test(frame.values) ||
    frame.events.some(event => pattern.test(event.kind) || pattern.test(event.details));
}

function holdsBytes(digits) {
  return frame => frame.hex.split(/\(\d+\)/).some(run => {
    let at = run.indexOf(digits);
    while (at > 0 && at % 2) at = run.indexOf(digits, at + 1);
    return at >= 0;
  });
}

const comparisons = {
  "=": (value, wanted) => value === wanted || value === `"${wanted}"` || (wanted.startsWith("0x") && Number(value) === Number(wanted)),
  "<": (value, wanted) => Number(value) < Number(wanted),
  ">": (value, wanted) => Number(value) > Number(wanted),
  "<=": (value, wanted) => Number(value) <= Number(wanted),
  ">=": (value, wanted) => Number(value) >= Number(wanted),
};

// compares looks at the fields whose path ends in name: "hp" finds stats.current_hp.
function compares(name, operator, wanted) {
  const named = path => [path, path.replace(/\[\d+\]/g, "")].some(p => p === name || p.endsWith(`.${name}`) || p.endsWith(`_${name}`));
  const places = remembered(shape => shape.flatMap((field, i) => named(field.path.toLowerCase()) ? [i] : []));
  return frame => {
    const candidates = places(frame.shape), values = candidates.length && frame.values.split("\t");
    return candidates.some(i => comparisons[operator](values[i].toLowerCase(), wanted));
  };
}
