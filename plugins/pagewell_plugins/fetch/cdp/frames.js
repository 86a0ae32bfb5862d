// Moves the content of the page's own frames into it. Returns whether all of it fitted the limits,
// or else the status of a frame that was refused.
(page, writeStyles, limits) => {
  const { matches, elementsIn, isOpaque, FRAMES } = page;
  const ADDRESSES = ["href", "src", "poster", "cite", "data-src", "data-lazy-src", "data-original"];
  const ADDRESS_LISTS = ["srcset", "data-srcset", "data-lazy-srcset"];
  const READABLE = /^(?:text\/(?:html|plain)|application\/xhtml\+xml)$/;
  // These would style or describe the page around the frame.
  const FOR_ITS_DOCUMENT = "style, link, base, meta, title, noscript, script:not([type^='math/tex' i])";
  const take = page.roomWithin(limits);
  let fits = true;
  let refusal = 0;

  const resolveAddresses = (element, base) => {
    const resolved = (address) => URL.parse(address, base)?.href ?? address;
    const rewrite = (name, change) => {
      const value = Element.prototype.getAttribute.call(element, name);
      if (value?.trim()) element.setAttribute(name, change(value));
    };
    for (const name of ADDRESSES) rewrite(name, resolved);
    for (const name of ADDRESS_LISTS) {
      rewrite(name, (list) => list.replace(/([^\s,]\S*[^\s,]|[^\s,])(\s[^,]*|,|$)/g, (_, address, size) => resolved(address) + size));
    }
  };

  const hasContent = (inner) => {
    const status = inner.defaultView.performance.getEntriesByType("navigation")[0]?.responseStatus;
    // A frame that is not found is a dead link, and a low one is a widget.
    if (status >= 400 && status !== 404 && status !== 410 && inner.defaultView.innerHeight >= 100) refusal = status;
    if (!inner.body || !READABLE.test(inner.contentType) || status >= 400) return false;
    return inner.body.innerText.trim() || elementsIn(inner.body).some((each) => matches(each, `img, ${FRAMES}`) || page.shadowOf(each));
  };

  const contentOf = (inner, owner) => {
    include(inner);
    writeStyles(page, inner);
    const elements = elementsIn(inner.body);
    const shown = elements.filter(isOpaque);
    const box = owner.createElement("div");
    const { color, backgroundColor } = getComputedStyle(inner.body);
    if (backgroundColor.startsWith("rgb(")) Object.assign(box.style, { color, backgroundColor });
    for (const each of elements) resolveAddresses(each, inner.baseURI);
    for (const each of elements.filter((element) => matches(element, FOR_ITS_DOCUMENT))) each.remove();
    box.append(...inner.body.childNodes);
    return { box, shown };
  };

  // A frameset has no body, and HTML's parser would drop anything else from it.
  const replaceFrameset = (owner, parts) => {
    const body = owner.createElement("body");
    for (const { frame, box } of parts) {
      // Without HTML's namespace, the copy does not load its address.
      const copy = owner.createElementNS(null, "iframe");
      for (const name of ["src", "title", "width", "height", "hidden"]) {
        if (frame.hasAttribute(name)) copy.setAttribute(name, frame.getAttribute(name));
      }
      body.append(box ?? "", copy);
    }
    owner.body = body;
  };

  // The frame itself stays, hidden, since its address is a link and may be the sign of a bot check.
  const include = (owner) => {
    const frames = elementsIn(owner).filter((each) => matches(each, FRAMES));
    const parts = frames.map((frame) => {
      const { clientWidth: width, clientHeight: height } = frame;
      return { frame, isWanted: page.isForReaders(frame), width, height };
    });
    for (const part of parts.filter((each) => each.isWanted)) {
      const inner = part.frame.contentDocument;
      if (!inner || !hasContent(inner)) continue;
      if (take(inner.body)) Object.assign(part, contentOf(inner, owner));
      else fits = false;
    }
    for (const { frame, isWanted, box, width, height } of parts) {
      // A frame that is left is judged by the size that it has, whatever gave it that.
      if (isWanted && !box) for (const [name, size] of Object.entries({ width, height })) frame.setAttribute(name, size);
      else frame.hidden = true;
      if (box && frame.slot) box.slot = frame.slot;
      if (box) frame.before(box);
    }
    if (owner.body?.localName === "frameset") replaceFrameset(owner, parts);
    // The rules of the page around a frame must not hide what the frame showed.
    for (const { box, shown } of parts.filter((part) => part.box && isOpaque(part.box.parentElement ?? owner.body))) {
      for (const each of [box, ...shown]) if (each.isConnected && !isOpaque(each)) page.reveal(each);
    }
  };

  include(document);
  return fits && (refusal || true);
}
