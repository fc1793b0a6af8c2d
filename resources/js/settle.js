/* Measures how far this frame has come. Python decides when that is far enough. */
(() => {
  "use strict";

  const NOT_TEXT = new Set(["script", "style", "noscript", "template", "head", "select", "textarea"]);
  const FURNITURE = "nav, aside, a[href], button, dialog, [role=navigation], [role=banner], [role=contentinfo], " +
    "[role=dialog], [role=alertdialog], :is(header, footer):not(article *, main *)";
  const BUSY = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
  const BUSY_NAME = /spinner|skeleton|shimmer|(^|[\s_-])(pre)?load(er|ing)($|\s|[_-](ind|spin|scr|ico|ani|over))/i;
  const BUSY_TEXT = /^(loading|please wait)\b.{0,40}$|^\p{L}[\p{L}\s]{1,24}(…|\.\.\.)$/iu;
  const MOUNT_POINT = "main, [role=main], #root, #app, #__next, #__nuxt, app-root";
  const RUNS_CODE = "script:not([type*=json], [type*=template], [type^=math]), [onload], [onerror], [onscroll]";

  const { matches, closest, checkVisibility, getAttribute } = Element.prototype;
  const getter = (type, name) => Object.getOwnPropertyDescriptor(type.prototype, name).get;
  const childNodes = getter(Node, "childNodes");
  const textContent = getter(Node, "textContent");
  const shadowRoot = getter(Element, "shadowRoot");

  let finished = [];
  const observer = new PerformanceObserver((list) => finished.push(...list.getEntries()));
  observer.observe({ type: "resource" });

  /* An inline script may remove itself, so its absence later proves nothing. */
  let hadScript = false;
  const parsing = new MutationObserver((records) => {
    hadScript ||= records.some(({ removedNodes }) => [...removedNodes].some((node) => node.localName === "script"));
  });
  parsing.observe(document, { childList: true, subtree: true });
  document.addEventListener("DOMContentLoaded", () => parsing.disconnect());

  const isShown = (element) => checkVisibility.call(element, { visibilityProperty: true });

  function looksBusy(element) {
    const name = `${getAttribute.call(element, "class")} ${getAttribute.call(element, "id")}`;
    if (!BUSY_NAME.test(name) && !matches.call(element, BUSY)) return false;
    return element.localName !== "img" && checkVisibility.call(element, { opacityProperty: true });
  }

  function measureText() {
    const found = { text: 0, content: 0, busy: false };
    const stack = document.documentElement ? [[document.documentElement, false]] : [];
    while (stack.length) {
      const [element, inFurniture] = stack.pop();
      const shown = isShown(element);
      if (!shown && getComputedStyle(element).display === "none") continue;
      const furniture = inFurniture || matches.call(element, FURNITURE);
      found.busy ||= shown && !furniture && looksBusy(element);
      for (const node of [...childNodes.call(element), ...(shadowRoot.call(element)?.childNodes ?? [])]) {
        if (node instanceof Element && !NOT_TEXT.has(node.localName)) stack.push([node, furniture]);
        if (!(node instanceof Text) || !(shown || getComputedStyle(element).visibility === "visible")) continue;
        const text = node.data.trim();
        found.text += text.length;
        if (furniture) continue;
        found.content += text.length;
        found.busy ||= BUSY_TEXT.test(text) &&
          textContent.call(element).trim() === text && !closest.call(element, "pre, code, li, td, blockquote");
      }
    }
    return found;
  }

  function hasEmptyMountPoint() {
    const isEmpty = (element) => !shadowRoot.call(element) && !textContent.call(element).trim() &&
      !Element.prototype.querySelector.call(element, "img, iframe, video, canvas, input, :not(:defined)");
    return [...document.querySelectorAll(MOUNT_POINT)].some((element) => isShown(element) && isEmpty(element));
  }

  /* Null where activity.js is not watching, or where the page has broken or forged its answer. */
  mantis.activity = () => {
    let activity = null;
    function listen(event) {
      const { timers, redirected, watchesScroll, animating } = JSON.parse(event.detail);
      finished.push(...redirected.map((url) => ({ name: String(url) })));
      const checked = timers.map((timer) => ({
        inSeconds: Number(timer.inSeconds) || 0, polls: Boolean(timer.polls), afterScroll: Boolean(timer.afterScroll),
      }));
      activity = { timers: checked, watchesScroll, isIdle: !animating && !checked.length };
    }
    performance.addEventListener("mantis-activity", listen);
    performance.dispatchEvent(new Event("mantis-ask-activity"));
    performance.removeEventListener("mantis-activity", listen);
    return activity;
  };

  mantis.isScripted = () =>
    matchMedia("(scripting: enabled)").matches && (hadScript || Boolean(document.querySelector(RUNS_CODE)));

  function secondsToRefresh() {
    const seconds = parseFloat(document.querySelector("meta[http-equiv=refresh i][content*='=']")?.content);
    return Number.isNaN(seconds) ? null : seconds;
  }

  mantis.probe = () => {
    const [navigation] = performance.getEntriesByType("navigation");
    const activity = mantis.activity();
    const urls = [...finished, ...observer.takeRecords()].map((entry) => entry.name);
    finished = [];
    return JSON.stringify({
      ...measureText(),
      emptyMount: hasEmptyMountPoint(),
      parsed: document.readyState === "complete" || navigation?.domContentLoadedEventStart > 0,
      loaded: document.readyState === "complete",
      received: !navigation || navigation.responseEnd > 0,
      status: navigation?.responseStatus ?? 0,
      scripted: mantis.isScripted(),
      area: innerWidth * innerHeight,
      timers: activity?.timers ?? null,
      idle: Boolean(activity?.isIdle),
      refresh: secondsToRefresh(),
      finished: urls,
    });
  };
})();
