/* Dresses the page for its picture, after the snapshot has been taken. Only headless pages are changed so. */
(() => {
  "use strict";

  const LONGEST_FADE_MS = 2000;
  const LEAST_PANE_SHARE = 0.5;

  const styleOf = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "style").get;
  const force = (element, name, value) =>
    (element instanceof HTMLElement ? styleOf.call(element) : element.style).setProperty(name, value, "important");
  const page = () => document.scrollingElement ?? document.documentElement;

  mantis.actions.hide = (element) => force(element, "display", "none");

  /* The height that an app keeps inside its main scrolling pane, out of the document's reach. */
  function heightInPane() {
    let most = 0;
    for (const element of mantis.elements()) {
      const isPane = element !== page() && element.clientHeight > innerHeight * LEAST_PANE_SHARE &&
        element.clientWidth > innerWidth * LEAST_PANE_SHARE && /auto|scroll/.test(getComputedStyle(element).overflowY);
      if (isPane) most = Math.max(most, element.scrollHeight - element.clientHeight);
    }
    return most;
  }

  Object.assign(mantis, {
    hideAll(selectors) {
      for (const selector of selectors) mantis.onElement(selector, "hide");
      /* A modal often pins the body so that it can't scroll. */
      const { body } = document;
      if (selectors.length && body && getComputedStyle(body).position === "fixed") force(body, "position", "static");
    },

    pageHeights: () => ({ page: page().scrollHeight, pane: heightInPane() }),

    /* Resolves when the pictures and fonts that are on their way have come. */
    picturesLoaded: () => Promise.all([
      document.fonts.ready.then(() => null),
      ...[...document.images].filter((image) => !image.complete && image.loading !== "lazy")
        .map((image) => image.decode().catch(() => null)),
    ]).then(() => null),

    /* Seconds until the fades and slides now under way have ended. */
    animationSeconds() {
      const left = document.getAnimations()
        .filter((animation) => animation.playState === "running" && typeof animation.currentTime === "number")
        .map((animation) => animation.effect.getComputedTiming().endTime - animation.currentTime);
      return Math.max(0, ...left.filter((time) => time <= LONGEST_FADE_MS)) / 1000;
    },

    loadLazyPictures() {
      for (const image of document.images) image.loading = "eager";
    },

    /* Scrolls to a tile and returns where the page stopped. What is pinned to the screen shows in the first only. */
    showTile(top) {
      page().scrollTo({ top, behavior: "instant" });
      for (const element of top > 0 ? mantis.elements() : []) {
        const { position, zIndex } = getComputedStyle(element);
        if (position === "fixed" && !(zIndex < 0)) force(element, "opacity", "0");
        if (position === "sticky") force(element, "position", "static");
        if (position === "fixed") force(element, "transition", "none");
      }
      return page().scrollTop;
    },
  });
})();
