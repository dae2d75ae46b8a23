// Builds the page. A string always becomes a text node, so nothing that a player wrote is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

/**
 * An attribute that is false or undefined is left out, and a function such as `onclick` becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
        if (value === undefined || value === false) continue;
        if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
        else setAttribute(element, name, value === true ? "" : String(value));
    }
    element.append(...toNodes(children));
    return element;
}

/**
 * Makes the parent's children look like these, but keeps the nodes that it has, so that focus, hover and selected text
 * survive a refresh. Nodes are matched by `data-key`, or else by place. A kept node keeps its old listeners, so put
 * whatever a listener refers to into its key, or into an ancestor's.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
    const unused = new Map([...parent.childNodes].map((node, index) => [keyOf(node, index), node]));
    const nodes = toNodes(children).map((fresh, index) => {
        const key = keyOf(fresh, index);
        const kept = unused.get(key);
        if (!kept) return fresh;
        unused.delete(key);
        if (!kept.isEqualNode(fresh)) copyInto(kept, fresh);
        return kept;
    });
    const wanted = new Set(nodes);
    for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
    let next = parent.firstChild;
    for (const node of nodes) {
        if (node === next) next = next.nextSibling;
        else parent.insertBefore(node, next);
    }
}

/** @param {Child[]} children */
function toNodes(children) {
    return children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
}

/** @param {Node} node @param {number} index */
function keyOf(node, index) {
    const key = node instanceof HTMLElement ? node.dataset.key : undefined;
    return key === undefined ? `${node.nodeName} at ${index}` : `${node.nodeName} named ${key}`;
}

/** @param {Node} kept @param {Node} fresh */
function copyInto(kept, fresh) {
    if (!(kept instanceof Element && fresh instanceof Element)) {
        kept.nodeValue = fresh.nodeValue;
        return;
    }
    for (const name of new Set([...kept.getAttributeNames(), ...fresh.getAttributeNames()])) {
        const value = fresh.getAttribute(name);
        // Whether a <details> is open is the user's choice.
        if (name === "open" || value === kept.getAttribute(name)) continue;
        if (value === null) kept.removeAttribute(name);
        else setAttribute(kept, name, value);
    }
    patch(kept, ...fresh.childNodes);
}

/** @param {Element} element @param {string} name @param {string} value */
function setAttribute(element, name, value) {
    // The page's Content-Security-Policy forbids the style attribute, but allows the style object.
    if (name === "style" && element instanceof HTMLElement) element.style.cssText = value;
    else element.setAttribute(name, value);
}
