// Scrolls and clicks, one move a call, and says what came of it. exploring.py chooses the moves.
(page, makeKeeper, limits, control) => {
  const { matches, boxOf } = page;
  // Steps overlap, so that no row of a virtual list is passed over.
  const STEP = 0.9;
  const SMALLEST_SCROLLER = 100;
  const NOT_A_FEED = "nav, aside, textarea, select, pre, [role=navigation], [role=listbox], [role=menu]";
  // In milliseconds: the longest timer that scrolling waits for, and the slowest poll of the position.
  const LONGEST_DELAY = 3000;
  const SLOWEST_POLL = 500;
  const SLOWEST_FRAME = 250;
  const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

  const isRoot = (box) => box === box.ownerDocument.scrollingElement;
  const heightOf = (box) => (isRoot(box) ? box.ownerDocument.defaultView.innerHeight : box.clientHeight);
  const overflows = (box) => box.scrollHeight > heightOf(box) + 1;
  const isListenedTo = (box) => {
    const targets = isRoot(box) ? [box.ownerDocument, box.ownerDocument.defaultView] : [box];
    return targets.some((target) => page.listeners.has(target) || target.onscroll);
  };
  const isScroller = (box) =>
    box.clientHeight >= SMALLEST_SCROLLER && (overflows(box) || isListenedTo(box)) &&
    /auto|scroll/.test(getComputedStyle(box).overflowY) && !box.closest(NOT_A_FEED);
  // What stays in view after it has loaded more is not reported again, unless it is observed anew.
  const sentinels = () =>
    [...page.inView].filter(([target]) =>
      target.isConnected && target.textContent.trim().length < page.SHORT_LINE && !matches(target, "a, img, h1, h2, h3, h4"));
  const poll = () =>
    Math.max(0, ...page.liveTimers().filter((t) => t.repeats && t.delay <= SLOWEST_POLL).map((t) => t.delay));

  // Inner boxes come before the documents around them.
  const scrollers = () => {
    if (!page.watchesScrolling() && !poll()) return [];
    return page.documents().reverse().flatMap((each) => {
      const root = each.scrollingElement;
      const isWatched = root && (overflows(root) || isListenedTo(root) || (each === document && sentinels().length));
      return [...page.elementsIn(each).filter((box) => box !== root && isScroller(box)), ...(isWatched ? [root] : [])];
    });
  };

  const clicked = new WeakSet();
  let spent = new WeakSet();
  // A page may draw a control afresh at each click, so a spent one is known by its place too.
  const spentPlaces = new Set();
  const placeOf = (node) =>
    node ? `${placeOf(node.parentNode ?? node.host)}/${[...(node.parentNode?.children ?? [])].indexOf(node)}` : "";
  const offered = new WeakSet();
  const nextControl = () => {
    const usable = (control ? page.select(control) : []).filter((each) =>
      page.isShown(each) && !spent.has(each) &&
      !each.closest(":disabled, [aria-disabled=true], [inert]") &&
      !matches(each, "[aria-expanded=true], details[open] > summary") &&
      (offered.has(each) || !spentPlaces.size || !spentPlaces.has(placeOf(each))));
    for (const each of usable) offered.add(each);
    return usable.find((each) => !clicked.has(each)) ?? usable[0];
  };

  if (!scrollers().length && !nextControl() && !page.cuedRequests) return false;

  const keeper = makeKeeper(page, limits, control);
  const start = { left: scrollX, top: scrollY, behavior: "instant" };
  const state = { loads: 0, events: 0, readsClock: false, triedToLeave: false, hasSentinel: false };
  page.isExplored = true;
  page.cues++;
  page.idleRounds.clear();

  const held = new WeakSet();
  let isHeld = false;
  // Keeps the page and its frames from going elsewhere.
  const hold = () => {
    isHeld = true;
    for (const each of page.documents().filter((one) => !held.has(one) && one.URL !== "about:blank")) {
      held.add(each);
      const view = each.defaultView;
      view.navigation?.addEventListener("navigate", (event) => {
        if (event.destination.sameDocument || !isHeld) return;
        event.preventDefault();
        state.triedToLeave = true;
      });
      // A scroll listener that looks at the time may ignore events that come too soon.
      const noting = (act) => (...given) => ((state.readsClock ||= view.event?.type === "scroll"), act(...given));
      for (const clock of [view.Date, view.performance]) clock.now = new Proxy(clock.now, { apply: noting(Reflect.apply) });
      view.Date = new Proxy(view.Date, { construct: noting(Reflect.construct) });
    }
  };

  // Scroll events and observers' reports come with the next frame.
  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => page.later(resolve));
      page.later(resolve, SLOWEST_FRAME);
    });

  let [found, pressed] = [null, null];
  const report = () => {
    keeper.capture(!!pressed);
    const isAwaited = ({ delay, isCued, repeats, isThrottle }) =>
      isCued && !repeats && (pressed || delay <= LONGEST_DELAY) && (isThrottle || (page.idleRounds.get(delay) ?? 0) < 2);
    const { growth, changes, isFull } = keeper;
    const isWaiting = page.cuedRequests > 0 || page.liveTimers().some(isAwaited);
    const isThrottled = state.readsClock && state.events > 1;
    return { ...state, growth, changes, isFull, isWaiting, isThrottled, poll: poll() / 1000 };
  };

  const showsAny = (box, elements) => {
    const top = isRoot(box) ? 0 : boxOf(box).top;
    return [...elements].some((each) => {
      const place = each.ownerDocument === box.ownerDocument && boxOf(each);
      return (place.width || place.top) && place.bottom >= top && place.top <= top + heightOf(box);
    });
  };

  const announce = (box) => {
    state.events++;
    for (const type of ["scroll", "scrollend"]) {
      (isRoot(box) ? box.ownerDocument : box).dispatchEvent(new Event(type, { bubbles: isRoot(box) }));
    }
  };

  // Takes one step, and says whether there was room for it.
  const advance = () => {
    const { box } = round;
    const before = box.scrollTop;
    box.scrollTo({ top: round.next ?? before + STEP * heightOf(box), behavior: "instant" });
    round.next = null;
    round.isOver = box.scrollTop === before || box.scrollTop + heightOf(box) >= round.end - 1;
    return box.scrollTop !== before;
  };

  // Drawing a frame is most of a step's cost. Where nothing waits for one, the event is enough.
  const passesOver = async ({ box, isOver }) => {
    if (isOver || keeper.growth || !isRoot(box) || showsAny(box, keeper.vacancies) || showsAny(box, page.observed)) return false;
    await announce(box);
    keeper.capture();
    return !page.wantsFrame && !keeper.growth;
  };

  // A round takes one scroller to where its end was when the round began.
  let round = null;
  let finished = new WeakMap();
  const begun = new WeakSet();
  const nextRound = () => {
    let box = round?.box;
    if (box?.isConnected && (round.growth !== keeper.growth || round.end !== box.scrollHeight)) state.loads++;
    else {
      if (box) finished.set(box, box.scrollHeight);
      box = scrollers().find((each) => finished.get(each) !== each.scrollHeight);
    }
    round = box && { box, end: box.scrollHeight, growth: keeper.growth };
    if (!box || state.loads >= limits.scrolls) return;
    (isRoot(box) ? box.ownerDocument.defaultView.frameElement : box)?.scrollIntoView({ block: "nearest", behavior: "instant" });
    if (!begun.has(box) && box.scrollTop > 0) round.next = 0;
    begun.add(box);
  };

  page.explorer = {
    report,

    // Says where the move ended: at the "end" of a round, at a "vacancy", or "nowhere".
    async scroll() {
      pressed = null;
      hold();
      if (!round || round.isOver) nextRound();
      if (!round || state.loads >= limits.scrolls) return { ...report(), place: "nowhere" };
      let hasMoved = advance();
      while (await passesOver(round)) hasMoved = advance();
      if (hasMoved) {
        state.events++;
        await nextFrame();
      }
      const said = report();
      return { ...said, place: round.isOver ? "end" : showsAny(round.box, keeper.vacancies) ? "vacancy" : "" };
    },

    // Tells the page again where it is. A page that fits the window has not been told at all.
    async nudge() {
      const { box, isOver } = round;
      const anew = isOver ? sentinels() : [];
      if (anew.length) keeper.expectRepeat();
      state.hasSentinel = anew.length > 0;
      announce(box);
      for (const [target, observer] of anew) {
        observer.unobserve(target);
        observer.observe(target);
      }
      await nextFrame();
      return report();
    },

    // A control whose last click brought nothing is not clicked again.
    findControl() {
      if (pressed?.growth === keeper.growth) {
        spent.add(pressed.control);
        spentPlaces.add(pressed.place);
      } else if (pressed) {
        spentPlaces.delete(pressed.place);
        if (round) round.growth = keeper.growth;
      }
      pressed = null;
      found = nextControl();
      let view = found?.ownerDocument.defaultView;
      // A frame without an address belongs to the document around it.
      while (view && view !== top && !view.location.protocol.startsWith("http")) view = view.parent;
      return { ...report(), controlAt: view?.location.href ?? null };
    },

    skipControl() {
      spent.add(found);
      return report();
    },

    // The events go to the control itself, so nothing that covers it is clicked by mistake.
    async click() {
      hold();
      const target = found;
      if (!target.isConnected) return report();
      pressed = { control: target, place: placeOf(target), growth: keeper.growth };
      clicked.add(target);
      state.triedToLeave = false;
      page.idleRounds.clear();
      const view = target.ownerDocument.defaultView;
      for (const type of PRESS) {
        target.dispatchEvent(new view.PointerEvent(type, { bubbles: true, cancelable: true, composed: true, view }));
      }
      if (round?.isOver) round = null;
      await nextFrame();
      return report();
    },

    release() {
      isHeld = false;
      spent = new WeakSet();
      spentPlaces.clear();
    },

    restore() {
      keeper.restore();
      scrollTo(start);
      return true;
    },
  };
  return true;
}
