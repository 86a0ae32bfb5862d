// Runs before the scripts of the page and of its frames, and notes what they wait for and watch.
(() => {
  // A script that raises dialogs in a loop could not be stopped.
  Object.assign(window, { alert() {}, confirm: () => false, prompt: () => null });

  const KEY = Symbol.for("pagewell.page");
  const LONGEST_TIMER = 10000;
  if (window[KEY]) return;
  // What the scripts in this folder share. Frames of the page's origin use that of the top frame.
  let page = {
    closedRoots: new WeakMap(),
    timers: new Set(),
    // How often each delay has come round: in all, and since the page last grew.
    rounds: new Map(),
    idleRounds: new Map(),
    // What has a scroll listener, what is observed, and what of that is in view, with its observer.
    listeners: new Set(),
    observed: new Set(),
    inView: new Map(),
    // Whether a scroll listener has put off its work until the next frame.
    wantsFrame: false,
    // While this is above 0, timers and requests answer something that came into view, or a click.
    cues: 0,
    cuedRequests: 0,
  };
  try {
    if (window !== top) page = top[KEY];
  } catch {
    return;
  }
  Object.defineProperty(window, KEY, { value: page });

  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));
  const after = (owner, name, note) =>
    wrap(owner, name, (original, self, given) => {
      const answer = Reflect.apply(original, self, given);
      note(self, given, answer);
      return answer;
    });
  const later = setTimeout.bind(window);
  page.later ??= later;
  const cue = () => {
    page.cues++;
    page.later(() => page.cues--);
  };

  const timers = new Map();
  const forget = (id) => page.timers.delete(timers.get(id)) && timers.delete(id);
  let running = null;
  for (const name of ["setTimeout", "setInterval"]) {
    wrap(window, name, (schedule, self, [callback, delay, ...rest]) => {
      // A timer that sets itself again is a clock, unless a cue began it.
      const isCued = running && running.delay === delay ? running.isCued : page.cues > 0;
      if (typeof callback !== "function" || !(delay >= (isCued ? 1 : 100) && delay <= LONGEST_TIMER)) {
        return Reflect.apply(schedule, self, [callback, delay, ...rest]);
      }
      const repeats = name === "setInterval";
      const timer = { document, delay, isCued, repeats, isThrottle: window.event?.type === "scroll" };
      const noted = function (...given) {
        if (!repeats) forget(id);
        if (isCued) cue();
        for (const counts of [page.rounds, page.idleRounds]) counts.set(delay, (counts.get(delay) ?? 0) + 1);
        running = timer;
        try {
          return Reflect.apply(callback, this, given);
        } finally {
          running = null;
        }
      };
      const id = Reflect.apply(schedule, self, [noted, delay, ...rest]);
      timers.set(id, timer);
      page.timers.add(timer);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) after(window, name, (_, [id]) => forget(id));

  // From then on, the browser's own account of requests is used.
  const noteRequest = (onEnd) => {
    if (!page.cues || page.isExplored) return;
    page.cuedRequests++;
    onEnd(() => page.cuedRequests--);
  };
  after(window, "fetch", (_, __, reply) => noteRequest((end) => reply.then(end, end)));
  after(XMLHttpRequest.prototype, "send", (request) =>
    noteRequest((end) => request.addEventListener("loadend", end, { once: true })),
  );

  after(Element.prototype, "attachShadow", (host, _, root) => page.closedRoots.set(host, root));
  after(EventTarget.prototype, "addEventListener", (target, [type]) => {
    if (type === "scroll" || type === "scrollend") page.listeners.add(target ?? window);
  });

  after(window, "requestAnimationFrame", () => (page.wantsFrame ||= window.event?.type === "scroll"));

  const observers = IntersectionObserver.prototype;
  after(observers, "observe", (_, [target]) => page.observed.add(target));
  after(observers, "unobserve", (_, [target]) => page.inView.delete(target));
  after(observers, "disconnect", (observer) => {
    for (const [target, its] of page.inView) if (its === observer) page.inView.delete(target);
  });
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(Observer, [callback, ...rest], kind) {
      const noted = function (entries, observer) {
        for (const { target, isIntersecting } of entries) {
          if (isIntersecting) page.inView.set(target, observer);
          else page.inView.delete(target);
        }
        if (entries.some((entry) => entry.isIntersecting)) cue();
        return Reflect.apply(callback, this, [entries, observer]);
      };
      return Reflect.construct(Observer, [noted, ...rest], kind);
    },
  });
})();
