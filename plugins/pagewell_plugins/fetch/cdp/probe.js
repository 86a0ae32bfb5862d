// Runs before the page's own scripts, and leaves functions that say what it shows so far.
(() => {
  if (window !== window.top) return;
  const page = window[Symbol.for("pagewell.page")];

  const ENOUGH_NODES = 30000;
  const SHORT_LINE = 60;
  const NOT_CONTENT =
    "script, style, noscript, template, svg, nav, header, footer, aside, dialog, button, select, " +
    "[hidden], [role=navigation], [role=banner], [role=contentinfo], [role=dialog]";
  const INDICATOR =
    "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), " +
    "[class*=spinner i], [class*=skeleton i], .loading, .loader, #loading, #loader";
  const MOUNT = "main, [role=main], #root, #app, #__next, #__nuxt, app-root";
  const PLACEHOLDER = /^(?:loading|please wait|just a moment)(?:[\w ]{0,30}(?:\.\.\.|…))?$/i;
  const SCRIPTS = "script, [onload], [onerror], [onscroll], meta[http-equiv=refresh i]";
  const FRAMES = "iframe, frame";
  const ADVERT_NAME = /(?:^|[\s/])(?:ads?|advert(?:s|isement|ising)?)(?:$|[\s/._\d]|-?(?:slot|unit|frame|banner|container))|google_ads|aswift_|adsbygoogle/i;
  const ADVERT_TITLE = /^(?:ads?|advert(?:isement)?|sponsored(?: content)?|3rd party ad content)$/i;
  const ADVERT_SIZES = ["300x250", "336x280", "300x600", "160x600", "728x90", "970x90", "970x250", "320x50", "468x60"];
  // In pixels. A frame with a shorter side is a tracker.
  const SMALLEST_FRAME = 10;
  // What is added to a page may fill this share of the limits. The rest is for its styles.
  const SHARE_OF_LIMITS = 0.8;
  const TEXT_AN_ELEMENT = 40;

  // A form's fields shadow its members, so these are taken from the prototypes.
  const matches = (element, selector) => Element.prototype.matches.call(element, selector);
  const boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);
  const shadowOf = (host) => host.shadowRoot ?? page.closedRoots.get(host);
  const isShown = (element) => element.checkVisibility?.({ visibilityProperty: true }) ?? true;
  const isOpaque = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const isPlaceholder = (text) => text.length < SHORT_LINE && PLACEHOLDER.test(text);

  // The elements of one document, with those in its shadow roots.
  const elementsIn = (root) => {
    const found = [...root.querySelectorAll("*")];
    for (const host of found) for (const each of shadowOf(host)?.querySelectorAll("*") ?? []) found.push(each);
    return found;
  };

  const isForReaders = (frame) => {
    const { clientWidth: width, clientHeight: height, ownerDocument: { defaultView: view } } = frame;
    const { right, bottom } = boxOf(frame);
    const style = getComputedStyle(frame);
    const isFaded = style.opacity === "0" && !Number.parseFloat(style.transitionDuration);
    const isAway = style.position !== "static" && Math.min(right + view.scrollX, bottom + view.scrollY) <= 0;
    if (!isShown(frame) || isFaded || isAway || Math.min(width, height) < SMALLEST_FRAME) return false;
    const path = frame.getAttribute("src")?.split("?")[0];
    const names = [frame.id, frame.name, frame.className, path, frame.parentNode.className].join(" ");
    return !(ADVERT_NAME.test(names) || ADVERT_TITLE.test(frame.title) || ADVERT_SIZES.includes(`${width}x${height}`));
  };

  // The page's document, then those of its frames that are of its origin and meant to be read.
  const documents = () => {
    const found = [document];
    for (const each of found) {
      for (const frame of elementsIn(each).filter((element) => matches(element, FRAMES))) {
        if (frame.contentDocument && isForReaders(frame)) found.push(frame.contentDocument);
      }
    }
    return found;
  };

  const isLoading = ({ URL: address, readyState, defaultView: { frameElement } }) =>
    readyState === "loading" || (address === "about:blank" && frameElement.src.startsWith(`${origin}/`));

  // What waits to be scrolled to does not hold up the page.
  const awaitsScrolling = (element) =>
    !!element && page.observed.size + page.listeners.size > 0 &&
    (boxOf(element).top > innerHeight || page.inView.has(element) || page.inView.has(element.parentElement));

  const measure = (body) => {
    const found = { text: 0, placeholder: false };
    const stack = body ? [body] : [];
    for (let visits = 0; stack.length && visits < ENOUGH_NODES; visits++) {
      const node = stack.pop();
      if (typeof node === "number") {
        // The end of a mount point: the number is how much text came before it.
        found.placeholder ||= node === found.text;
      } else if (node.nodeType === Node.TEXT_NODE) {
        const text = node.data.trim();
        if (!text || (node.parentElement && !isShown(node.parentElement))) continue;
        if (isPlaceholder(text)) found.placeholder ||= !awaitsScrolling(node.parentElement);
        else found.text += text.length;
      } else if (node.nodeType === Node.ELEMENT_NODE && !matches(node, NOT_CONTENT)) {
        found.placeholder ||= matches(node, INDICATOR) && isShown(node) && !awaitsScrolling(node);
        if (matches(node, MOUNT) && isShown(node)) stack.push(found.text);
        // A mount point that holds a frame is not empty.
        if (matches(node, FRAMES) && node.contentDocument) found.text++;
        for (const parent of [node, shadowOf(node)]) {
          for (let child = parent?.lastChild; child; child = child.previousSibling) stack.push(child);
        }
      }
    }
    return found;
  };

  const select = (selector) =>
    documents().flatMap(elementsIn).filter((element) => matches(element, selector));
  const timers = () => [...page.timers].filter((timer) => timer.document.defaultView);
  const watchesScrolling = () =>
    page.observed.size + page.listeners.size > 0 ||
    documents().some((each) => each.defaultView.onscroll || elementsIn(each).some((e) => e.onscroll));

  // Returns a function that takes a node's size from what the limits leave, or says that it is over.
  const roomWithin = ({ bytes, elements }) => {
    const room = { bytes: bytes * SHARE_OF_LIMITS, elements: elements * SHARE_OF_LIMITS };
    const take = (node) => {
      const all = node.querySelectorAll ? [node, ...elementsIn(node)] : [];
      const html = [node.outerHTML ?? node.textContent, ...all.map((each) => shadowOf(each)?.innerHTML ?? "")];
      const size = new TextEncoder().encode(html.join("")).length;
      room.bytes -= size;
      room.elements -= 1.5 * all.length + size / TEXT_AN_ELEMENT;
      return room.bytes >= 0 && room.elements >= 0;
    };
    take(document.documentElement);
    return take;
  };

  // Undoes what hides an element that is known to be content.
  const reveal = (element) => {
    const { display, visibility, opacity } = getComputedStyle(element);
    const set = (name, value) => element.style?.setProperty(name, value, "important");
    if (display === "none") {
      element.removeAttribute("hidden");
      set("display", "revert");
      set("display", getComputedStyle(element).display);
    }
    if (visibility !== "visible") set("visibility", "visible");
    if (opacity === "0") set("opacity", "1");
  };

  const probe = (awaited) => {
    const all = documents();
    const frames = all.slice(1);
    for (const { defaultView: { frameElement } } of frames.filter(isLoading)) {
      if (frameElement.loading === "lazy") frameElement.loading = "eager";
    }
    const found = all.map((each) => measure(each.body));
    const isScripted = (each) => !!each.querySelector(SCRIPTS);
    const delays = timers().map((timer) => timer.delay).filter((delay) => delay >= 100);
    return {
      text: found.reduce((sum, each) => sum + each.text, 0),
      placeholder: found.some((each) => each.placeholder),
      elements: document.getElementsByTagName("*").length,
      parsed: document.readyState !== "loading",
      scripted: all.some(isScripted),
      timers: delays.length,
      // A timer whose delay has come round twice is a clock or a poll.
      newTimers: delays.filter((delay) => (page.rounds.get(delay) ?? 0) < 2).length,
      frames: window.length > 0 || frames.length > 0,
      loadingFrame: frames.some(isLoading),
      emptyFrame: frames.some((each, n) => isScripted(each) && (!found[n + 1].text || found[n + 1].placeholder)),
      matched: !!awaited && select(awaited).length > 0,
      watches: timers().some((timer) => timer.repeats) || watchesScrolling(),
    };
  };

  Object.assign(page, {
    NOT_CONTENT, INDICATOR, FRAMES, SHORT_LINE, matches, boxOf, shadowOf, isShown, isOpaque, isPlaceholder,
    elementsIn, isForReaders, documents, select, liveTimers: timers, watchesScrolling, roomWithin, reveal, probe,
  });
})();
