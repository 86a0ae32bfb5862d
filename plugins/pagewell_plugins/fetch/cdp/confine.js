// For a browser that is not behind our proxy: takes away what request interception cannot see.
// Each fails as it does in browsers that lack or forbid it, which pages are written to survive.
(() => {
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }
  // Requests made as the page closes come after the interception has ended.
  delete window.fetchLater;
  for (const name of ["pagehide", "unload", "visibilitychange"]) {
    addEventListener(name, (event) => event.stopImmediatePropagation(), true);
  }
  window.SharedWorker = class SharedWorker extends EventTarget {
    port = new MessageChannel().port1;
    constructor() {
      super();
      this.addEventListener("error", (event) => this.onerror?.(event));
      queueMicrotask(() => this.dispatchEvent(new Event("error")));
    }
  };
  if (window.ServiceWorkerContainer) {
    ServiceWorkerContainer.prototype.register = () =>
      Promise.reject(new DOMException("Service workers are off", "SecurityError"));
  }
})();
