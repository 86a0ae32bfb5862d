// Remembers what a page shows while it is scrolled and clicked, and puts back what it took away.
//
// A "view" is a node as it was at one moment. A "record" holds a node's latest view, and the
// records of all the children that it has had, in reading order.
(page, limits, control) => {
  const { matches, boxOf, shadowOf, isShown, isOpaque, SHORT_LINE } = page;
  const NOT_KEPT = page.NOT_CONTENT.replace(/header, footer, |\[hidden\], /g, "");
  const METADATA = "title, meta, link[rel=canonical], script[type='application/ld+json']";
  // A fixed box with less text is a notice or a pop-up.
  const LONGEST_OVERLAY = 1000;
  const FEW = 3;

  const inert = document.implementation.createHTMLDocument();
  const views = new WeakMap();
  const changed = new Set();
  const roots = new Map();
  const seen = new Set();
  const take = page.roomWithin(limits);
  const metadata = [...document.head.querySelectorAll(METADATA)].map((each) => each.cloneNode(true));
  const keeper = { growth: 0, changes: 0, isFull: false, vacancies: new Set() };
  let isAfterClick = false;
  let added = [];
  let textBeforePrompt = null;

  const noteChanges = (changes) => {
    keeper.changes += changes.length;
    for (let { target: node } of changes) {
      for (; node && !changed.has(node); node = node.parentNode ?? node.host) changed.add(node);
    }
  };
  const observer = new MutationObserver(noteChanges);
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });

  const isStandIn = (text) => page.isPlaceholder(text) || /^.{0,25}(?:\.\.\.|…)$/.test(text);

  const isFolded = (element) =>
    element.clientHeight <= 1 && element.scrollHeight > 1 && /hidden|clip/.test(getComputedStyle(element).overflowY);
  const isSeen = (element) => isOpaque(element) && !isFolded(element);
  const noteIfSeen = (element) => isSeen(element) && seen.add(element);

  // `scrolled` is how far the boxes around the node are scrolled, and `window` the nearest's height.
  const look = (node, scrolled, window) => {
    if (views.has(node) && !changed.has(node)) return views.get(node);
    const view = { node, kind: node.nodeName, text: "", children: [] };
    views.set(node, view);
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data.trim();
      return Object.assign(view, { shell: node.cloneNode(), text: isStandIn(text) ? "" : text });
    }
    const isElement = node.nodeType === Node.ELEMENT_NODE;
    if (!isElement && !node.host) return view;
    if (!isElement) observe(node);
    const own = (isElement && node !== node.ownerDocument.scrollingElement && node.scrollTop) || 0;
    const inside = [isElement && shadowOf(node), ...Reflect.get(Node.prototype, "childNodes", node)];
    const isWindow = own || node.onscroll || page.listeners.has(node);
    const inner = (isWindow && Math.min(window, node.clientHeight)) || window;
    view.children = inside.filter(Boolean).map((child) => look(child, scrolled + own, inner));
    view.text = view.children.map((child) => child.text).join("");
    view.scrolls = own > 0 || view.children.some((child) => child.scrolls);
    if (!isElement) return view;

    const { top, height, width } = boxOf(node);
    const isShort = view.text.length < SHORT_LINE;
    if (matches(node, NOT_KEPT) || (isShort && matches(node, `${page.INDICATOR}, ${control || "button"}`))) view.text = "";
    view.kind += ` ${node.classList[0] ?? ""}`;
    view.shell = inert.importNode(node, false);
    view.top = top + scrolled;
    view.fitsWindow = height < window && !view.scrolls;
    view.isShown = isShown(node) || view.children.some((child) => child.isShown);
    if (view.text) noteIfSeen(node);
    view.hasMedia = matches(node, "img, svg, video, canvas, hr, input") || view.children.some((c) => c.hasMedia);
    const isMarked = height >= 50 || node.id || Object.keys(node.dataset ?? {}).length;
    const isVacant = view.text.length < SHORT_LINE / 2 && !view.hasMedia && width >= 200 && isMarked;
    const hasGap = height > 2 * window && height > 2 * view.children.reduce((sum, c) => sum + (c.height ?? 0), 0);
    view.height = height;
    if (hasGap || (isVacant && matches(node, ":not(h1, h2, h3, h4, h5, h6, p, li, tr, td, a)"))) keeper.vacancies.add(node);
    else keeper.vacancies.delete(node);
    return view;
  };

  const leavesOf = (view) => (!view.text ? [] : view.children.length ? view.children.flatMap(leavesOf) : [view.text]);
  const withoutDigits = (text) => text.replace(/\d+/g, "");
  // An excerpt is part of its whole text.
  const isPartOf = (text, part) => text.includes(part.replace(/\s*(?:\.\.\.|…)$/, ""));

  // What happens in such a box is followed row by row, since extractors would read one copy of it.
  const holdsRows = ({ kind, children }) => {
    const parts = children.filter((child) => child.text && child.children.length);
    const kinds = [...Map.groupBy(parts, (part) => part.kind).values()];
    return kind.startsWith("MAIN ") || kinds.some((alike) => alike.length >= FEW) || parts.some(holdsRows);
  };

  // Whether an element now holds other content, as the rows that a list uses again do.
  const isReplaced = (before, now, isInList) => {
    if (!before.text || !now.fitsWindow || (!isInList && holdsRows(now))) return false;
    if (withoutDigits(before.text) === withoutDigits(now.text)) {
      // Otherwise it is a clock or a counter.
      return isInList && (isAfterClick || before.top !== now.top);
    }
    const lost = leavesOf(before).filter((leaf) => !isPartOf(now.text, leaf));
    return lost.join("").length > before.text.length / 2 || (isInList && lost.length > 1);
  };

  // Returns, for each of the views that has been seen before, its record.
  const pair = (parent, records, children) => {
    const pairs = new Map();
    const free = new Set(records);
    const pairBy = (keyOf, accepts = () => true) => {
      const waiting = Map.groupBy([...free].reverse(), (record) => keyOf(record.view, record.isGone));
      waiting.delete(null);
      for (const view of children.filter((each) => !pairs.has(each))) {
        const record = waiting.get(keyOf(view))?.pop();
        if (record && accepts(record.view, view)) free.delete(pairs.set(view, record).get(view));
      }
    };
    pairBy((view) => view);
    pairBy((view) => (view.text ? view.kind + view.text : null));
    const kinds = Map.groupBy(children, (view) => view.kind);
    const nodes = new Set([...free].map((record) => record.view.node));
    const reused = children.filter((view) => view.text && !pairs.has(view) && nodes.has(view.node));
    parent.isList ||= new Set(reused.map((view) => view.kind)).size < reused.length && !isAfterClick;
    const isInList = parent.isList || (reused.length >= FEW && reused.every((view) => view.fitsWindow));
    const isSame = (before, now) => !isReplaced(before, now, isInList);
    pairBy((view, isGone) => (isGone ? null : view.node), isSame);
    // A page that is drawn afresh has new nodes for the same boxes.
    pairBy((view, isGone) => (!isGone && kinds.get(view.kind)?.length === 1 ? view.kind : null), isSame);
    return pairs;
  };

  const add = (view) => {
    const record = { view, isExcess: (keeper.isFull ||= !take(view.node)) };
    if (view.text && !record.isExcess) added.push(record);
    return record;
  };

  const merge = (record, view) => {
    const before = record.view;
    Object.assign(record, { view, isGone: false });
    if (before === view) return record;
    // A list parks the rows that it does not need above the page.
    if (view.top < 0) view.top = before.top;
    if (view.node.nodeType === Node.TEXT_NODE) {
      return withoutDigits(before.text) === withoutDigits(view.text) ? record : add(view);
    }
    const records = record.children ?? before.children.map((child) => ({ view: child }));
    const pairs = pair(record, records, view.children);
    const paired = new Set(pairs.values());
    const leaving = records.filter((each) => !paired.has(each) && !each.isGone && each.view.text);
    const isFilled = view.children.some((child) => child.text && !pairs.has(child));
    const isKept = ({ isGone, isExcess, view: { text, kind } }) => {
      if (isGone || isExcess || !text) return isGone;
      if (leaving.length <= FEW && isPartOf(view.text, text)) return false;
      // A few words that make way for content only said that it was coming.
      const isLabel = leaving.length === 1 && isFilled && text.length < SHORT_LINE / 2 && !record.hasLost;
      return !isLabel || /^(?:H\d|LI|TR) /.test(kind);
    };
    // What has gone stays before what came in its place.
    const places = new Map(records.map((each, place) => [each, place]));
    const merged = [];
    let [next, fresh] = [0, []];
    const flush = (end) => {
      for (; next < end; next++) {
        if (paired.has(records[next]) || !isKept(records[next])) continue;
        merged.push(Object.assign(records[next], { isGone: true }));
      }
      for (const each of fresh.splice(0)) merged.push(each);
    };
    for (const child of view.children) {
      const known = pairs.get(child);
      if (known?.view.text) flush(places.get(known));
      fresh.push(known ? merge(known, child) : add(child));
    }
    flush(records.length);
    return Object.assign(record, { children: merged, hasLost: merged.some((each) => each.isGone) });
  };

  // Takes in what has changed. A click may also show text that was there all along.
  keeper.capture = (afterClick = false) => {
    noteChanges(observer.takeRecords());
    [isAfterClick, added] = [afterClick, []];
    const shown = seen.size;
    const mayHaveChanged = changed.size > 0;
    for (const each of page.documents().filter((each) => each.body)) {
      const { scrollY, innerHeight } = each.defaultView;
      const [known, view] = [roots.get(each), look(each.body, scrollY, innerHeight)];
      if (!known) observe(each);
      roots.set(each, known ? merge(known, view) : { view });
    }
    changed.clear();
    if (afterClick && mayHaveChanged) {
      for (const each of page.select("*")) if (views.get(each)?.text) noteIfSeen(each);
    }
    if (textBeforePrompt && added.length) {
      const isRepeat = added.every(({ view }) => leavesOf(view).every((leaf) => textBeforePrompt.has(leaf)));
      if (isRepeat) for (const record of added.splice(0)) record.isExcess = true;
      textBeforePrompt = null;
    }
    if (added.length || (afterClick && seen.size > shown)) {
      keeper.growth++;
      page.idleRounds.clear();
    }
  };

  const textIn = ({ view, children, isGone, isExcess }) =>
    isGone || isExcess || !view.text ? [] : children ? children.flatMap(textIn) : leavesOf(view);
  const liveText = () => new Set([...roots.values()].flatMap(textIn));

  // A page that is prompted to load again may only repeat itself, and that is not kept.
  keeper.expectRepeat = () => (textBeforePrompt = liveText());

  const build = ({ view, children }) => {
    const inside = children ?? view.children.map((child) => ({ view: child }));
    const shadow = inside.find((each) => each.view.node.host && !each.view.shell);
    // A custom element would draw itself again, and a frame or a script would load again.
    if (!view.shell || /^(?:IFRAME|SCRIPT) /.test(view.kind)) return "";
    const copy = shadow ? inert.createElement("div") : view.shell.cloneNode();
    if (shadow) copy.attachShadow({ mode: "open" }).append(...shadow.view.children.map((child) => build({ view: child })));
    for (const child of inside) if (child.view.isShown !== false || !child.view.text) copy.append(build(child));
    return copy;
  };

  const isOverlay = (node) =>
    node.nodeType === Node.ELEMENT_NODE && getComputedStyle(node).position === "fixed" &&
    node.textContent.length < LONGEST_OVERLAY;

  // A virtual list places its rows by their styles, in any order and far down.
  const layOut = (parent, rows) => {
    const isPlaced = rows.every(({ node }) => getComputedStyle(node).position === "absolute");
    if (isPlaced) for (const { node } of rows.toSorted((a, b) => a.top - b.top)) parent.append(node);
    const moved = rows.map((row) => row.node);
    for (let box = parent; box; box = box.parentElement) moved.push(box);
    for (const node of moved.filter((each) => each.style?.transform)) node.style.transform = "none";
  };

  const restore = ({ view, children = [] }, live, edits) => {
    let next = null;
    const rows = [];
    for (const child of children.toReversed()) {
      let { node } = child.view;
      if (child.isExcess) {
        node.remove?.();
        continue;
      }
      if (!child.isGone) restore(child, live, edits);
      else if (child.view.isShown === false || leavesOf(child.view).every((leaf) => live.has(leaf))) continue;
      else if ((node = build(child))) edits.copies.push(view.node.insertBefore(node, next));
      if (node.parentNode !== view.node) continue;
      next = node;
      if (node.nodeType === Node.ELEMENT_NODE && child.view.text) rows.unshift({ node, top: child.view.top });
    }
    if (children.some((child) => child.isGone)) edits.lists.push([view.node, rows]);
  };

  keeper.restore = () => {
    keeper.capture();
    const edits = { lists: [], copies: [] };
    const live = liveText();
    for (const root of roots.values()) restore(root, live, edits);
    for (const copy of edits.copies.filter(isOverlay)) copy.remove();
    for (const [parent, rows] of edits.lists) layOut(parent, rows.filter((row) => row.node.isConnected));
    // Outermost first, so that what lies in an overlay stays hidden with it.
    for (const each of page.select("*").filter((element) => seen.has(element) && !isSeen(element))) {
      const parent = each.parentElement;
      const isHiddenHere = !parent || isOpaque(parent) || getComputedStyle(parent).display === "contents";
      if (!isHiddenHere || !views.get(each).text || isOverlay(each)) continue;
      page.reveal(each);
      if (isFolded(each)) each.style.cssText += ";height:auto!important;max-height:none!important;overflow:visible!important";
    }
    for (const each of document.head.querySelectorAll(METADATA)) each.remove();
    document.head.append(...metadata);
  };

  keeper.capture();
  return keeper;
}
