// Runs before the page's own scripts, and leaves a function that says how far the page has got.
(() => {
  // A script that raises dialogs in a loop could not be stopped.
  Object.assign(window, { alert() {}, confirm: () => false, prompt: () => null });
  if (window !== window.top) return;

  const LONGEST_TIMER = 10000;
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

  // A timer may yet bring content. One whose delay has come round twice is a clock or a poll.
  const timers = new Map();
  const rounds = new Map();
  const wrap = (name, apply) => (window[name] = new Proxy(window[name], { apply }));
  for (const name of ["setTimeout", "setInterval"]) {
    wrap(name, (schedule, self, [callback, delay, ...rest]) => {
      if (typeof callback !== "function" || !(delay >= 100 && delay <= LONGEST_TIMER)) {
        return Reflect.apply(schedule, self, [callback, delay, ...rest]);
      }
      const noted = function (...given) {
        if (name === "setTimeout") timers.delete(id);
        rounds.set(delay, (rounds.get(delay) ?? 0) + 1);
        return Reflect.apply(callback, this, given);
      };
      const id = Reflect.apply(schedule, self, [noted, delay, ...rest]);
      timers.set(id, delay);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(name, (clear, self, given) => (timers.delete(given[0]), Reflect.apply(clear, self, given)));
  }

  const closedRoots = new WeakMap();
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, given) {
      closedRoots.set(host, Reflect.apply(attach, host, given));
      return closedRoots.get(host);
    },
  });

  const shadowOf = (host) => host.shadowRoot ?? closedRoots.get(host);

  // For styles.js.
  const page = { shadowOf, watchesScrolling: false };
  Object.defineProperty(window, Symbol.for("pagewell.page"), { value: page });
  const noteWatcher = (owner, name, isWatching) => {
    owner[name] = new Proxy(owner[name], {
      apply(watch, self, given) {
        page.watchesScrolling ||= isWatching(...given);
        return Reflect.apply(watch, self, given);
      },
    });
  };
  noteWatcher(IntersectionObserver.prototype, "observe", () => true);
  noteWatcher(EventTarget.prototype, "addEventListener", (type) => type === "scroll");

  const isShown = (element) => element.checkVisibility?.({ visibilityProperty: true }) ?? true;

  const measure = () => {
    const found = { text: 0, placeholder: false };
    const stack = document.body ? [document.body] : [];
    for (let visits = 0; stack.length && visits < ENOUGH_NODES; visits++) {
      const node = stack.pop();
      if (typeof node === "number") {
        // The end of a mount point: the number is how much text came before it.
        found.placeholder ||= node === found.text;
      } else if (node.nodeType === Node.TEXT_NODE) {
        const text = node.data.trim();
        if (!text || (node.parentElement && !isShown(node.parentElement))) continue;
        if (text.length < SHORT_LINE && PLACEHOLDER.test(text)) found.placeholder = true;
        else found.text += text.length;
      } else if (node instanceof Element && !Element.prototype.matches.call(node, NOT_CONTENT)) {
        const matches = (selector) => Element.prototype.matches.call(node, selector);
        found.placeholder ||= matches(INDICATOR) && isShown(node);
        if (matches(MOUNT) && isShown(node)) stack.push(found.text);
        for (const parent of [node, shadowOf(node)]) {
          for (let child = parent?.lastChild; child; child = child.previousSibling) stack.push(child);
        }
      }
    }
    return found;
  };

  const probe = () => ({
    ...measure(),
    elements: document.getElementsByTagName("*").length,
    parsed: document.readyState !== "loading",
    scripted: !!document.querySelector("script, [onload], [onerror], meta[http-equiv=refresh i]"),
    timers: timers.size,
    newTimers: [...timers.values()].filter((delay) => (rounds.get(delay) ?? 0) < 2).length,
  });
  Object.defineProperty(window, Symbol.for("pagewell.probe"), { value: probe });
})();
