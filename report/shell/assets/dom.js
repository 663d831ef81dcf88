// What every view is built with. Strings reach the document only as text nodes
// and attribute values; the page's policy forbids innerHTML and its kin.

const page = JSON.parse(document.getElementById("page").textContent);
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

// h makes an element from a name such as "p.muted", attributes and content.
function h(name, attributes, ...content) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (!isEmpty(value)) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, content);
}

function fill(element, ...content) {
  element.replaceChildren();
  for (const node of draw(content)) element.append(node);
  return element;
}

const isEmpty = (value) => value == null || value === "" || value === false;

// draw turns content into a flat list of nodes and strings.
function draw(content) {
  if (isEmpty(content)) return [];
  if (Array.isArray(content)) return content.flatMap(draw);
  if (content.kind) return draw(parts[content.kind](...content.args));
  if (typeof content === "number") return [numbers.format(content)];
  return [content];
}

const count = (n, noun) => `${numbers.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const short = (text) => (page.origin ? text.replaceAll(page.origin + "/", "/") : text);

// once remembers what a function without arguments returned.
function once(make) {
  let value;
  return () => (value ??= make());
}

// unpack returns a Response with the named part of Page.Data.
function unpack(name) {
  const text = document.getElementById("data-" + name).content.textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? fromBinary(atob(text));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function fromBinary(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
