/* Runs in the page's own world, in headless captures only, since nothing else can see that a page is waiting
   for a timer. It has no access to the bridge: it only answers one DOM event. */
(() => {
  "use strict";

  const FIRINGS_OF_A_POLL = 3;
  const pending = new Map();
  const firings = new Map();
  const now = performance.now.bind(performance);

  function watch(name, repeats) {
    window[name] = new Proxy(window[name], {
      apply(schedule, self, [callback, delay, ...rest]) {
        if (typeof callback !== "function") return Reflect.apply(schedule, self, [callback, delay, ...rest]);
        const wait = Number(delay) || 0;
        const timer = { wait, due: now() + wait, afterScroll: window.event?.type === "scroll" };
        const id = Reflect.apply(schedule, self, [function (...parameters) {
          firings.set(wait, (firings.get(wait) ?? 0) + 1);
          if (repeats) Object.assign(timer, { due: now() + wait, afterScroll: false });
          else pending.delete(id);
          return Reflect.apply(callback, this, parameters);
        }, delay, ...rest]);
        pending.set(id, timer);
        return id;
      },
    });
  }

  watch("setTimeout", false);
  watch("setInterval", true);
  for (const name of ["clearTimeout", "clearInterval"]) {
    window[name] = new Proxy(window[name], {
      apply(clear, self, parameters) {
        pending.delete(parameters[0]);
        return Reflect.apply(clear, self, parameters);
      },
    });
  }

  /* The request filter sees a redirect as a new request, whose end only the page's own call learns of. */
  const redirected = new Set();
  window.fetch = new Proxy(fetch, {
    apply: (send, self, parameters) => Reflect.apply(send, self, parameters).then((response) => {
      if (response.redirected) redirected.add(response.url);
      return response;
    }),
  });
  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(send, request, parameters) {
      const isNew = () => !performance.getEntriesByName(request.responseURL).length;
      request.addEventListener("loadend", () => isNew() && redirected.add(request.responseURL), { once: true });
      return Reflect.apply(send, request, parameters);
    },
  });

  /* On `performance`, because document.open() removes the window's listeners. */
  performance.addEventListener("mantis-ask-timers", () => {
    const timers = [...pending.values()].map((timer) => ({
      inSeconds: Math.max(0, timer.due - now()) / 1000,
      polls: firings.get(timer.wait) >= FIRINGS_OF_A_POLL,
      afterScroll: timer.afterScroll,
    }));
    const detail = JSON.stringify({ timers, redirected: [...redirected] });
    redirected.clear();
    performance.dispatchEvent(new CustomEvent("mantis-timers", { detail }));
  });
})();
