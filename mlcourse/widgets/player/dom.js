// Elements. An SVG node is [tag, attributes, text or child nodes]; text is never parsed as markup.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function patch(parent, nodes) {
  nodes.forEach(([tag, attributes, content = []], i) => {
    let child = parent.children[i];
    if (child?.tagName !== tag) {
      const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
      child ? child.replaceWith(made) : parent.append(made);
      child = made;
    }
    for (const name of child.getAttributeNames()) {
      if (!(name in attributes)) child.removeAttribute(name);
    }
    for (const [name, value] of Object.entries(attributes)) {
      if (child.getAttribute(name) !== `${value}`) child.setAttribute(name, value);
    }
    if (typeof content !== "string") patch(child, content);
    else if (child.textContent !== content) child.textContent = content;
  });
  while (parent.children.length > nodes.length) parent.lastChild.remove();
}

export const box = (name, ...children) => element("div", { class: `mls-${name}` }, ...children);

export const button = (name, onclick) => Object.assign(element("button", { type: "button" }, name), { onclick });
