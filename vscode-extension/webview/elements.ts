// Every element is made here, and every text goes in as a text node, so source code cannot become markup.

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes,
  ...children: Child[]
): SVGElementTagNameMap[K] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill<E extends Element>(element: E, attributes: Attributes, children: Child[] = []): E {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** Makes one of a group its only stop for the Tab key. */
export function makeTabStop(group: Iterable<Element>, stop: Element | undefined): void {
  for (const element of group) {
    element.setAttribute("tabindex", element === stop ? "0" : "-1");
  }
}
