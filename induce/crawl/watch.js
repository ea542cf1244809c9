// Tells the crawl whether a page is still being built.
(() => {
  const [timers, set, clear] = [new Set(), setTimeout, clearTimeout];
  let changes = 0;
  window.setTimeout = (work, delay, ...rest) => {
    const id = set(work, delay, ...rest);
    // A timer of up to three seconds may be about to build the page. A longer one more likely turns a slide.
    if (!(delay > 3000)) { timers.add(id); set(() => timers.delete(id), delay); }
    return id;
  };
  window.clearTimeout = id => { timers.delete(id); clear(id); };
  new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, characterData: true});
  Object.defineProperty(window, 'induceIsBusy', {value: () => {
    // Some lists load their next rows when the end comes into view.
    scrollTo(0, document.documentElement.scrollHeight);
    const isBusy = changes > 0 || timers.size > 0 || document.readyState !== 'complete';
    changes = 0;
    return isBusy;
  }});
})();
