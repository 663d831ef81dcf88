// makeSerializer returns a function that gives the document as HTML, with each
// shadow tree in place of its host's children and each slot filled.
function makeSerializer() {
  const closedRoots = new WeakMap();
  const { URL } = self; // pages replace it
  const fetchedAs = location.href;
  let hasShadows = false;

  wrap(Element.prototype, 'attachShadow', (attach, host, args) => {
    const root = attach.apply(host, args);
    closedRoots.set(host, root);
    hasShadows = true;
    return root;
  });
  wrap(Element.prototype, 'setHTMLUnsafe', (set, element, args) => {
    hasShadows = true;
    return set.apply(element, args);
  });

  const escape = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

  // A form's fields hide its properties of the same name, such as "attributes".
  const getter = (type, name) => Function.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
  const [attributes, localName] = [getter(Element, 'attributes'), getter(Element, 'localName')];
  const childNodes = getter(Node, 'childNodes');

  // After history.pushState() a relative link leads elsewhere than its reader
  // would think, so it is spelt out.
  function pinLinks(root) {
    for (const link of root.querySelectorAll('a[href], area[href]')) {
      const written = link.getAttribute('href');
      if (!URL.canParse(written, fetchedAs)) continue;
      const target = new URL(written, document.baseURI).href;
      if (target !== new URL(written, fetchedAs).href) link.setAttribute('href', target);
    }
  }
  const hasMoved = () => location.href.split('#')[0] !== fetchedAs.split('#')[0] && !document.querySelector('base[href]');

  const flattenAll = (nodes) => Array.from(nodes, flatten).join('');

  function flatten(node) {
    if (node instanceof Text) return escape(node.data);
    if (!(node instanceof Element)) return '';
    if (node instanceof HTMLSlotElement && node.getRootNode() instanceof ShadowRoot) {
      const assigned = node.assignedNodes();
      return flattenAll(assigned.length ? assigned : childNodes(node));
    }
    const root = closedRoots.get(node) ?? node.shadowRoot;
    if (root && hasMoved()) pinLinks(root);
    if (!root && !node.firstElementChild) return node.outerHTML;
    const name = localName(node);
    const list = Array.from(attributes(node), (a) => ` ${a.name}="${escape(a.value)}"`).join('');
    return `<${name}${list}>${flattenAll(childNodes(root ?? node))}</${name}>`;
  }

  return (declaresShadows, maxLength) => {
    const { doctype, documentElement: root } = document;
    if (!root) return '';
    if (hasMoved()) pinLinks(document);
    const html = hasShadows || declaresShadows ? flatten(root) : root.outerHTML;
    if (html.length > maxLength) throw new RangeError(`its HTML is longer than ${maxLength} characters`);
    return (doctype ? new XMLSerializer().serializeToString(doctype) : '') + html.toWellFormed();
  };
}
