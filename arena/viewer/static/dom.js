// Describing a page, and bringing the real one in line with the description. Elements are kept wherever
// they can be, so focus, typing and animations outlive an update. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const described = new WeakMap();

/** `h("button.big", { onclick }, "Go")`. In `class`, falsy entries are dropped; `vars` sets CSS variables. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const first = children[0];
  const hasProps = first?.constructor === Object && !first.isNode;
  const { key, ...props } = hasProps ? children.shift() : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || null;
  return { isNode: true, tag: tag || "div", key, props, children };
}

export function render(parent, ...children) {
  const old = new Map([...parent.childNodes].map((node) => [described.get(node)?.slot ?? node, node]));
  const kept = slotted(children, "").map(([slot, child]) => {
    const node = old.get(slot) ?? create(parent, child);
    old.delete(slot);
    update(node, child, slot);
    return node;
  });
  const wanted = new Set(kept);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

// A child is known by its key, or else by its place in the nested lists, so one that comes or goes
// does not disturb its neighbours.
function slotted(children, path) {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return slotted(child, `${path}${index}.`);
    if (child === null || child === undefined || typeof child === "boolean" || child === "") return [];
    return [[`${path}${child.key === undefined ? index : `=${child.key}`}/${child.tag ?? ""}`, child]];
  });
}

function create(parent, child) {
  if (!child.isNode) return document.createTextNode("");
  const drawn = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child, slot) {
  const before = described.get(node)?.child;
  described.set(node, { slot, child });
  if (before === child) return;
  if (!child.isNode) {
    node.data = String(child);
    return;
  }
  render(node, ...child.children);
  const was = before?.props ?? {};
  for (const name of Object.keys({ ...was, ...child.props })) {
    if (!PROPERTIES.has(name)) setProp(node, name, child.props[name], was[name]);
  }
  // Last, since a value needs its options and its limits in place.
  for (const name of PROPERTIES) {
    const value = child.props[name];
    if (value !== undefined && String(node[name]) !== String(value)) node[name] = value;
  }
}

function setProp(node, name, value, was) {
  if (value === was) return;
  if (name.startsWith("on")) node[name] = value || null;
  else if (name === "vars") {
    for (const key of Object.keys({ ...was, ...value })) {
      node.style.setProperty(`--${key}`, value?.[key] ?? "");
    }
  } else if (value === null || value === undefined) node.removeAttribute(name);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) node.toggleAttribute(name, value);
  else node.setAttribute(name, value);
}
